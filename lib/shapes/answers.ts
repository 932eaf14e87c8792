// What the API says about answers.
import * as z from 'zod';
import { limits } from '../core/limits.ts';
import { Act, Citation, Entry, HoldReason, Review } from './facts.ts';
import { boundedText, Hash, Id, Name, Question } from './names.ts';
import { Status, StoredFailure } from './record.ts';

export const AnswerView = z.object({
  ticket: z.string(),
  answer_id: z.string(),
  status: Status,
  question: z.string().nullable(),
  answer: z.string().nullable().describe('Null unless the status is answered and the record is intact.'),
  draft: z.string().nullable().describe('Held or rejected text, for tokens with the audit scope.'),
  hold_reasons: z.array(HoldReason.partial({ text: true, start: true, end: true })),
  citations: z.array(Citation),
  model: z.string().nullable(),
  model_digest: z.string().nullable(),
  manifest_id: z.string().nullable(),
  run_id: z.string().nullable(),
  entries: z.array(Entry),
  at: z.string().describe('When it was answered or, until then, asked.'),
  asked_at: z.string(),
  asked_by: z.string(),
  imported_at: z.string().nullable(),
  intact: z.boolean().describe('False if the record was changed outside Ticketproof.'),
  evidence: z.object({
    state: z.enum(['none', 'owed', 'sealed', 'archived', 'refused']),
    sealed_at: z.string().optional(),
    archived_at: z.string().optional(),
    archive_version: z.string().optional(),
  }),
  review: Review.nullable(),
  erased: Act.nullable(),
  failure: StoredFailure.nullable(),
});
export type AnswerView = z.infer<typeof AnswerView>;

/** Where policy bytes or a manifest were read. */
export const Origin = z.enum(['readproofd', 'sealed_bundle']);
export type Origin = z.infer<typeof Origin>;

export const Shown = AnswerView.extend({
  manifest: z
    .object({ read_from: z.enum([...Origin.options, 'nowhere']), matches: z.boolean().nullable() })
    .nullable(),
});
export type Shown = z.infer<typeof Shown>;

export const ReplayEntry = z.object({
  position: z.number(),
  uri: z.string(),
  ref: z.string().optional(),
  recorded_hash: z.string(),
  replayed_hash: z.string(),
  match: z.boolean(),
  content: z.string(),
  cited: z.array(z.object({ start: z.number(), end: z.number() })).describe('In UTF-16 units of content.'),
  live: z.enum(['unchanged', 'changed', 'cached', 'unreachable']),
  live_hash: z.string().optional(),
  cached_age_seconds: z.number().optional(),
});
export type ReplayEntry = z.infer<typeof ReplayEntry>;

export const Replay = z.object({
  ticket: z.string(),
  answer_id: z.string(),
  manifest_id: z.string(),
  at: z.string(),
  verified: z.boolean(),
  read_from: Origin,
  record: z
    .enum(['matches_receipt', 'not_yet_sealed', 'erased', 'altered'])
    .describe('What is known of the stored question and answer.'),
  entries: z.array(ReplayEntry),
});
export type Replay = z.infer<typeof Replay>;

export const recordWording: Record<Replay['record'], string> = {
  matches_receipt: 'The stored question and answer match the signed receipt.',
  not_yet_sealed: 'The stored question and answer are authentic; their receipt is not signed yet.',
  erased: 'The question and answer have been erased.',
  altered: 'The stored record has been ALTERED.',
};

export const fromBundleWording = 'readproofd could not give this, so it was read from the sealed bundle.';

const maybe = z.string().optional();

export const DiffEntry = z.object({
  uri: z.string(),
  status: z.enum(['unchanged', 'changed', 'added', 'removed']),
  snapshot_id_a: maybe,
  snapshot_id_b: maybe,
  source_revision_a: maybe,
  source_revision_b: maybe,
  observed_at_a: maybe,
  observed_at_b: maybe,
  ref_a: maybe,
  ref_b: maybe,
  unified_diff: maybe.describe('Left out of a changed entry only where the reply would be too large.'),
});
export type DiffEntry = z.infer<typeof DiffEntry>;

export const Cause = z.enum(['policy', 'question', 'model', 'prompt', 'sampling']);
export type Cause = z.infer<typeof Cause>;

export const Diff = z.object({
  a: AnswerView,
  b: AnswerView,
  entries: z.array(DiffEntry),
  causes: z.array(Cause),
  unknown: z.array(Cause).describe('What could not be compared, because it was erased or never recorded.'),
  read_from: z.enum([...Origin.options, 'records']).describe('records: no text had to be fetched.'),
});
export type Diff = z.infer<typeof Diff>;

const Attempt = z.object({
  model: z.string(),
  model_digest: z.string().nullable(),
  text: z.string(),
  status: z.enum(['answered', 'held']),
  hold_reasons: z.array(HoldReason),
});

export const Rerun = z.object({
  ticket: z.string(),
  answer_id: z.string(),
  question: z.string(),
  original: Attempt,
  rerun: Attempt,
});
export type Rerun = z.infer<typeof Rerun>;

export const Erasure = Act.extend({ ticket: z.string(), answers: z.number() });
export type Erasure = z.infer<typeof Erasure>;

/** A line of the reference agent's tickets.jsonl, or of our own export. */
export const ImportLine = z.object({
  ticket: Name,
  answer_id: Id.optional(),
  question: Question,
  answer: boundedText(limits.answerBytes),
  model: z.string().min(1).max(200),
  manifest_id: z.string().min(1).max(200),
  entries: z.array(z.object({ uri: z.string(), content_hash: Hash })).max(limits.policies),
  at: z.iso.datetime({ offset: true }),
});
export type ImportLine = z.infer<typeof ImportLine>;

/** What `export` writes for a ticket whose customer was told nothing: held, failed or erased. */
export const UnansweredLine = z.object({ status: Status.exclude(['answered']), answer: z.null() });

export const ImportResult = z.object({
  outcome: z.enum(['imported', 'present', 'erased', 'unanswered', 'refused']),
  detail: z.string().optional(),
});
export type ImportResult = z.infer<typeof ImportResult>;
