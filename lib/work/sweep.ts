// Finds the work that a lost message or a dead function left, and sends for it again.
import pMap from 'p-map';
import type { Item, QueueName, Uses } from '../core/ports.ts';
import { dueAfter, owed, type Work } from '../store/owed.ts';
import { previewPrefix } from '../store/previews.ts';
import { getRecord, refOfKey, updateRecord } from '../store/records.ts';
import { collect, shards } from '../store/table.ts';

type SweepPorts = Uses<'table' | 'queues' | 'log' | 'retryMs'>;

const queueFor: Record<Work, QueueName> = {
  answer: 'answerer',
  seal: 'worker',
  notify: 'worker',
  archive: 'archive',
};

const overdueMs = 15 * 60_000;
/** From each shard in one sweep. The rest stay due for the next. */
const batch = 1000;

/** Returns whether the row's evidence is overdue. */
async function chase({ table, queues, retryMs }: SweepPorts, row: Item): Promise<boolean> {
  if (row.pk.startsWith(previewPrefix)) {
    await queues.send('answerer', { preview: row.pk.slice(previewPrefix.length) });
    return false;
  }
  const ref = refOfKey(row);
  const record = await getRecord(table, ref);
  if (!record) return false;
  const work = owed(record);
  const since =
    record.review?.at ?? record.facts?.imported_at ?? record.facts?.answered_at ?? record.asked_at;
  const age = Date.now() - Date.parse(since);
  // Work that is merely waiting its turn is chased ever less often, so a backlog does not feed itself.
  const due = dueAfter(retryMs, Date.now() + Math.min(age / 2, 100 * retryMs));
  if (work.length)
    await updateRecord(table, record, (current) =>
      current.rev === record.rev ? { ...current, due } : undefined,
    );
  await Promise.all([...new Set(work.map((each) => queueFor[each]))].map((queue) => queues.send(queue, ref)));
  return age > overdueMs && (work.includes('seal') || work.includes('archive'));
}

export async function sweep(ports: SweepPorts, time: string): Promise<void> {
  const rows = await pMap(shards, (shard) =>
    collect(ports.table, { index: 'owed', partition: `${shard}`, between: ['0', time] }, batch),
  );
  const overdue = await pMap(rows.flat(), (row) => chase(ports, row), {
    concurrency: 16,
    stopOnError: false,
  });
  if (overdue.includes(true)) ports.log.count('OverdueEvidence', overdue.filter(Boolean).length);
}
