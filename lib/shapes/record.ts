// An answer as the table keeps it: format version 1.
import * as z from 'zod';
import { failureCodes } from '../core/failure.ts';
import { Act, Entry, Facts, HoldReason, Review } from './facts.ts';

export const Status = z.enum(['pending', 'answered', 'held', 'rejected', 'failed', 'erased']);
export type Status = z.infer<typeof Status>;

export const StoredFailure = z.object({ code: z.enum(failureCodes), detail: z.string(), at: z.string() });

/** Evidence is sealed once for the answer, and once more if it is reviewed. */
export type Stage = 'answer' | 'review';

const Progress = z.object({
  sealed_at: z.string(),
  archived_at: z.string().optional(),
  archive_version: z.string().optional(),
});

/** The part that `mac` covers. */
export const Vouched = z.object({
  ticket: z.string(),
  answer_id: z.string(),
  status: Status,
  asked_by: z.string(),
  asked_at: z.string(),
  /** All the customer text, and the salt that opens its commitments. Erasure removes it whole. */
  words: z
    .object({
      question: z.string(),
      salt: z.string(),
      text: z.string().optional(),
      hold_reasons: z.array(HoldReason).optional(),
    })
    .optional(),
  facts: Facts.optional(),
  entries: z.array(Entry).optional(),
  review: Review.optional(),
  erased: Act.optional(),
});

export const AnswerRecord = Vouched.extend({
  mac: z.string(),
  rev: z.string().optional(),
  failure: StoredFailure.optional(),
  /** Asked asynchronously, so a passing fault is retried instead of reported. */
  queued: z.boolean().optional(),
  lease: z.object({ holder: z.string(), until: z.number() }).optional(),
  evidence: z.object({ answer: Progress.optional(), review: Progress.optional() }).optional(),
  /** It failed authentication, and will never be signed. */
  refused: z.boolean().optional(),
  /** Since when the webhook has been owed. */
  notify: z.string().optional(),
  backoff: z.object({ attempts: z.number(), until: z.number() }).optional(),
  /** When the sweep should next look at it, if anything is owed. */
  due: z.string().optional(),
});
export type AnswerRecord = z.infer<typeof AnswerRecord>;

/** A record with a manifest. */
export type Finished = AnswerRecord & { facts: Facts; entries: Entry[] };

export const isFinished = (record: AnswerRecord): record is Finished => !!record.facts && !!record.entries;

export type AnswerKey = Pick<AnswerRecord, 'ticket' | 'answer_id'>;

export const refOf = ({ ticket, answer_id }: AnswerKey): string => `${ticket}@${answer_id}`;
