// What is known of an answer once it is made. The record keeps these facts and the receipt signs them.
import * as z from 'zod';
import { Hash } from './names.ts';

/** A range of raw bytes, end excluded, in one version of one policy. */
export const Citation = z.object({ uri: z.string(), content_hash: Hash, start: z.int(), end: z.int() });
export type Citation = z.infer<typeof Citation>;

export const HoldCode = z.enum([
  'unsupported_figure',
  'unsupported_link',
  'unsupported_address',
  'unsupported_quotation',
  'customer_claim',
]);
export type HoldCode = z.infer<typeof HoldCode>;

/** `start` and `end` count UTF-16 units of the model's text. */
export const HoldReason = z.object({ code: HoldCode, text: z.string(), start: z.int(), end: z.int() });
export type HoldReason = z.infer<typeof HoldReason>;

/** An imported answer has a name only. */
export const ModelUse = z.object({
  name: z.string(),
  digest: z.string().nullable(),
  options: z.object({ num_ctx: z.int(), num_predict: z.int(), temperature: z.number() }).nullable(),
  think: z.boolean().nullable(),
});
export type ModelUse = z.infer<typeof ModelUse>;

/** `style` is the position of the entry that opened the system message. */
export const PromptUse = z.object({ template: z.literal(1), style: z.int().nonnegative().nullable() });
export type PromptUse = z.infer<typeof PromptUse>;

export const Facts = z.object({
  status: z.enum(['answered', 'held']),
  answered_at: z.string(),
  imported_at: z.string().nullable(),
  manifest_id: z.string(),
  run_id: z.string(),
  merkle_root: z.string(),
  model: ModelUse,
  prompt: PromptUse.nullable(),
  commitments: z.object({ question: Hash, text: Hash, request: Hash.nullable() }),
  citations: z.array(Citation),
  hold_codes: z.array(HoldCode),
});
export type Facts = z.infer<typeof Facts>;

export const Entry = z.object({
  uri: z.string(),
  ref: z.string().optional(),
  snapshot_id: z.string(),
  content_hash: Hash,
  source_revision: z.string(),
  observed_at: z.string(),
});
export type Entry = z.infer<typeof Entry>;

export const Act = z.object({ by: z.string(), at: z.string() });
export type Act = z.infer<typeof Act>;

export const Review = Act.extend({ decision: z.enum(['approved', 'rejected']) });
export type Review = z.infer<typeof Review>;

export const holdWording: Record<HoldCode, string> = {
  unsupported_figure: 'the policies give no such figure for this',
  unsupported_link: 'this link is in no policy',
  unsupported_address: 'this address is in no policy',
  unsupported_quotation: 'these words are in no policy',
  customer_claim: 'this came from the customer, and is put forward as ours',
};
