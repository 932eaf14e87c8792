import { Failure } from '../core/failure.ts';
import { now } from '../core/ids.ts';
import type { Uses } from '../core/ports.ts';
import type { Caller } from '../shapes/access.ts';
import type { AnswerView } from '../shapes/answers.ts';
import type { Review } from '../shapes/facts.ts';
import { refOf } from '../shapes/record.ts';
import { concluded } from '../store/owed.ts';
import { findFinished, requireIntact, updateRecord, vouch } from '../store/records.ts';
import { viewOf } from './view.ts';

/** Decides on a held answer, once. Repeating the same decision changes nothing. */
export async function review(
  ports: Uses<'table' | 'keyring' | 'queues' | 'retryMs' | 'notifies' | 'log'>,
  ref: string,
  decision: Review['decision'],
  caller: Caller,
): Promise<AnswerView> {
  const [found, keyring] = await Promise.all([findFinished(ports.table, ref), ports.keyring()]);
  const record = await updateRecord(ports.table, found, (current) => {
    requireIntact(keyring, current);
    if (current.review?.decision === decision) return undefined;
    if (current.status !== 'held') {
      throw new Failure(
        'conflict',
        `${refOf(current)} is ${current.status}. Only a held answer can be reviewed.`,
      );
    }
    const status = decision === 'approved' ? 'answered' : 'rejected';
    const decided = { status, review: { decision, by: caller.name, at: now() } } as const;
    return vouch(keyring, { ...current, ...decided, ...concluded(ports) });
  });
  const job = { ticket: record.ticket, answer_id: record.answer_id };
  ports.log.info('reviewed', { ...job, decision, by: caller.name });
  await ports.queues.send('worker', job);
  return viewOf(keyring, record, caller);
}
