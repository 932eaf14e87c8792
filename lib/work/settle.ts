// The work that follows an outcome: seal its evidence, and tell the webhook.
import { isFailure } from '../core/failure.ts';
import type { Uses } from '../core/ports.ts';
import { type SealPorts, seal } from '../evidence/seal.ts';
import { type AnswerKey, type AnswerRecord, isFinished } from '../shapes/record.ts';
import { owed, postponed, waitOf } from '../store/owed.ts';
import { getRecord, requireIntact, updateRecord } from '../store/records.ts';
import { refuse } from './refuse.ts';

export type SettlePorts = SealPorts & Uses<'webhook' | 'queues' | 'log' | 'retryMs'>;

const notifyForMs = 24 * 3_600_000;

async function notify(ports: SettlePorts, record: AnswerRecord): Promise<void> {
  const { ticket, answer_id, status, notify: timestamp } = record;
  if (!timestamp) return;
  requireIntact(await ports.keyring(), record);
  if (Date.now() - Date.parse(timestamp) > notifyForMs) {
    ports.log.info('webhook_abandoned', { ticket, answer_id });
  } else {
    // The id is the same on every retry, so that a receiver can drop repeats.
    const id = `${answer_id}-${Date.parse(timestamp)}`;
    await ports.webhook?.(id, { type: 'answer.finished', timestamp, data: { ticket, answer_id, status } });
  }
  await updateRecord(ports.table, record, (current) =>
    current.notify === timestamp ? { ...current, notify: undefined } : undefined,
  );
}

export async function settle(ports: SettlePorts, ref: AnswerKey): Promise<void> {
  const record = await getRecord(ports.table, ref);
  if (!record || record.refused || waitOf(record) > 0) return;

  // Neither waits for the other: a helpdesk that is down must not hold up evidence.
  const outcomes = await Promise.allSettled([
    isFinished(record) && owed(record).includes('seal') && seal(ports, record),
    notify(ports, record),
  ]);
  const errors = outcomes.flatMap((outcome) => (outcome.status === 'rejected' ? [outcome.reason] : []));
  if (errors.length === 0) return;
  if (errors.some((error) => isFailure(error, 'record_altered'))) return refuse(ports, record);

  for (const error of errors) ports.log.failure('work_failed', error, ref);
  const later = await updateRecord(ports.table, record, (current) =>
    current.status === 'pending' ? undefined : postponed(current, ports.retryMs),
  );
  await ports.queues.send('worker', ref, waitOf(later));
}
