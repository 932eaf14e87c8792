import * as z from 'zod';
import { Failure } from '../core/failure.ts';
import type { Item, Key, Table } from '../core/ports.ts';
import { PreviewState } from '../shapes/policies.ts';
import { shardOf, ticketPartition, update } from './table.ts';

export const previewPrefix = 'PREVIEW#';

const Case = z.object({ ticket: z.string(), answer_id: z.string() });
type Case = z.infer<typeof Case>;

/** It holds ids only. What the model said is kept with each ticket, where erasure finds it. */
const PreviewJob = PreviewState.omit({ total: true, changed: true }).extend({
  cases: z.array(Case),
  changed: z.array(Case),
  attempts: z.number(),
  busy_until: z.number(),
  due: z.string(),
  rev: z.string().optional(),
});
export type PreviewJob = z.infer<typeof PreviewJob>;

const jobKey = (id: string): Key => ({ pk: previewPrefix + id, sk: 'JOB' });

export const resultKey = (id: string, { ticket, answer_id }: Case): Key => ({
  pk: ticketPartition(ticket),
  sk: `${previewPrefix}${id}#${answer_id}`,
});

export function putPreview(table: Table, job: PreviewJob, over?: string): Promise<Item | undefined> {
  const owed = job.status === 'running' ? `${shardOf(job.id)}` : undefined;
  return table.put({ ...job, ...jobKey(job.id), owed }, over);
}

export async function getPreview(table: Table, id: string): Promise<PreviewJob> {
  const item = await table.get(jobKey(id));
  if (!item) throw new Failure('not_found', `There is no preview ${id}.`);
  return PreviewJob.parse(item);
}

export function updatePreview(
  table: Table,
  known: PreviewJob,
  change: (job: PreviewJob) => PreviewJob | undefined,
): Promise<PreviewJob> {
  return update(
    known,
    change,
    (job, over) => putPreview(table, job, over),
    () => getPreview(table, known.id),
  );
}
