import { type AttemptPorts, attempt, isLeased, takeLease } from '../answers/attempt.ts';
import type { AnswerKey } from '../shapes/record.ts';
import { waitOf } from '../store/owed.ts';
import { getRecord, isIntact } from '../store/records.ts';
import { refuse } from './refuse.ts';

/** Answers a record that was asked asynchronously, or whose function died. */
export async function answerQueued(ports: AttemptPorts, ref: AnswerKey): Promise<void> {
  const record = await getRecord(ports.table, ref);
  // A message that comes early is a duplicate: the one sent with the backoff is on its way.
  if (record?.status !== 'pending' || record.refused || waitOf(record) > 0) return;
  if (isLeased(record)) return ports.queues.send('answerer', ref, (record.lease?.until ?? 0) - Date.now());

  const taken = await takeLease(ports, record);
  if (!taken) return;
  if (!isIntact(await ports.keyring(), taken)) return refuse(ports, taken);
  // The failure is on the record, with its retry: the message itself has done its job.
  await attempt(ports, taken, Promise.resolve(taken)).catch((error) => {
    ports.log.failure('answer_failed', error, ref);
    ports.log.count('ServerErrors');
  });
}
