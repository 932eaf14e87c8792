// A claim ties repeats of one request to one answer id. It also tells erasure of an answer on its way.
import * as z from 'zod';
import { Failure } from '../core/failure.ts';
import { limits } from '../core/limits.ts';
import type { Key, Table } from '../core/ports.ts';
import { ticketPartition } from './table.ts';

export const claimPrefix = 'CLAIM#';

export const Claim = z.object({
  answer_id: z.string(),
  /** A keyed hash of the question. */
  question: z.string(),
  at: z.number(),
  rev: z.string().optional(),
});
export type Claim = z.infer<typeof Claim>;

export const claimKey = (ticket: string, id: string): Key => ({
  pk: ticketPartition(ticket),
  sk: claimPrefix + id,
});

/** Outlives erasure, so that an import cannot bring the ticket back. */
export const erasureKey = (ticket: string): Key => ({ pk: ticketPartition(ticket), sk: 'ERASED' });

/** Counts one more answer on the ticket. A claim for which there is no room is withdrawn. */
export async function takeSeat(table: Table, claim: Key): Promise<void> {
  if (await table.count({ pk: claim.pk, sk: 'COUNT' }, limits.answersPerTicket)) return;
  await table.remove(claim);
  throw new Failure(
    'limit_exceeded',
    `This ticket has reached the limit of ${limits.answersPerTicket} answers. Use a new ticket id.`,
  );
}
