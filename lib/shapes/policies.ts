// What the API says about policies, and about the effect of changing one.
import * as z from 'zod';
import { Act, HoldReason } from './facts.ts';
import { page } from './names.ts';
import { Status } from './record.ts';

export const Check = z.object({
  name: z.string(),
  state: z.enum(['ok', 'note', 'failed']),
  detail: z.string(),
  mend: z.string().optional(),
});
export type Check = z.infer<typeof Check>;

export const Diagnosis = z.object({ ok: z.boolean(), checks: z.array(Check) });
export type Diagnosis = z.infer<typeof Diagnosis>;

export const PolicyView = z.object({
  name: z.string(),
  uri: z.string(),
  freshness: z.string(),
  max_age_seconds: z.number().optional(),
  tag: z.string().optional(),
  role: z.string().optional(),
  source: z.enum(['hosted', 'http', 'github']),
  content_hash: z.string().nullable().describe('What an ask would mount now.'),
  problem: z.string().optional(),
});
export type PolicyView = z.infer<typeof PolicyView>;

export const PolicyDetail = PolicyView.extend({
  content: z.string().nullable().describe('The newest text, which answers may not be using yet.'),
  newest_hash: z.string().nullable(),
});
export type PolicyDetail = z.infer<typeof PolicyDetail>;

export const SetupItem = z.object({
  name: z.string(),
  uri: z.string(),
  declared: z.string(),
  registered: z.boolean().describe('Whether this call registered it.'),
  tagged: z.object({ tag: z.string(), snapshot_id: z.string() }).optional(),
  findings: z.array(Check),
});
export type SetupItem = z.infer<typeof SetupItem>;

export const Setup = z.object({ ok: z.boolean(), items: z.array(SetupItem) });
export type Setup = z.infer<typeof Setup>;

export const PolicyEvent = Act.extend({
  kind: z.enum(['published', 'promoted']),
  content_hash: z.string(),
  tag: z.string().optional(),
  from: z.string().nullable().describe('The content hash that it replaced.'),
  confirmed: z.boolean().describe('False if the call broke off, so that it may not have taken effect.'),
});
export type PolicyEvent = z.infer<typeof PolicyEvent>;

export const Version = z.object({
  content_hash: z.string(),
  snapshot_id: z.string().nullable().describe('Null until readproofd has read this version.'),
  observed_at: z.string(),
  tags: z.array(z.string()),
  mounted: z.boolean().describe('Whether an ask would mount it now.'),
  events: z.array(PolicyEvent),
});
export type Version = z.infer<typeof Version>;

export const History = page(Version).extend({ uri: z.string() });
export type History = z.infer<typeof History>;

export const Published = z.object({
  uri: z.string(),
  content_hash: z.string(),
  effect: z.string().describe('When answers will pick it up.'),
});
export type Published = z.infer<typeof Published>;

export const Promotion = Published.extend({ tag: z.string(), snapshot_id: z.string(), moved: z.boolean() });
export type Promotion = z.infer<typeof Promotion>;

export const PassageChange = z.object({ before: z.string(), after: z.string().nullable() });
export type PassageChange = z.infer<typeof PassageChange>;

export const Recalled = z.object({
  ticket: z.string(),
  answer_id: z.string(),
  at: z.string(),
  status: Status,
  question: z.string().nullable(),
  answer: z.string().nullable(),
  content_hash: z.string(),
  affected: z.boolean().describe('Whether a passage that it cited has changed since.'),
  changes: z.array(PassageChange),
});
export type Recalled = z.infer<typeof Recalled>;

export const Recall = page(Recalled).extend({ current_hash: z.string().nullable() });
export type Recall = z.infer<typeof Recall>;

export const Outcome = z.object({
  status: z.enum(['answered', 'held', 'failed']),
  text: z.string(),
  figures: z.array(z.string()),
  passages: z.array(z.string()),
  hold_reasons: z.array(HoldReason),
});
export type Outcome = z.infer<typeof Outcome>;

export const PreviewChange = z.object({
  ticket: z.string(),
  answer_id: z.string(),
  question: z.string(),
  differs: z.array(z.enum(['status', 'figures', 'passages'])),
  current: Outcome,
  draft: Outcome,
});
export type PreviewChange = z.infer<typeof PreviewChange>;

export const PreviewState = z.object({
  id: z.string(),
  policy: z.string(),
  status: z.enum(['running', 'done', 'failed']),
  total: z.number().describe('Questions to try. Each takes two model calls.'),
  done: z.number(),
  changed: z.number(),
  detail: z.string().optional(),
});

export const Preview = PreviewState.extend(page(PreviewChange).shape);
export type Preview = z.infer<typeof Preview>;
