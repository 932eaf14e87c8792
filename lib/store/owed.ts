// The work still owed on a record follows from its state, so the two cannot disagree.
import type { Uses } from '../core/ports.ts';
import type { AnswerRecord, Stage } from '../shapes/record.ts';

export type Work = 'answer' | 'seal' | 'archive' | 'notify';

export function stagesOf(record: AnswerRecord): Stage[] {
  if (!record.facts) return [];
  return record.review ? ['answer', 'review'] : ['answer'];
}

export function owed(record: AnswerRecord): Work[] {
  if (record.refused) return [];
  const progress = stagesOf(record).map((stage) => record.evidence?.[stage]);
  const work: Work[] = [];
  if (record.status === 'pending') work.push('answer');
  if (progress.some((stage) => !stage)) work.push('seal');
  if (progress.some((stage) => stage && !stage.archived_at)) work.push('archive');
  if (record.notify) work.push('notify');
  return work;
}

/** When the sweep steps in, if the message sent for `start` has had no effect. */
export const dueAfter = (retryMs: number, start: number = Date.now()): string =>
  new Date(start + 12 * retryMs).toISOString();

/** Doubles each time, up to SQS's longest delay under the default unit. */
export const backoffMs = (retryMs: number, attempts: number): number =>
  retryMs * Math.min(2 ** attempts, 180);

export function postponed(record: AnswerRecord, retryMs: number): AnswerRecord {
  const attempts = record.backoff?.attempts ?? 0;
  const until = Date.now() + backoffMs(retryMs, attempts);
  return { ...record, backoff: { attempts: attempts + 1, until }, due: dueAfter(retryMs, until) };
}

/** Milliseconds until a postponed record may be tried again. */
export const waitOf = (record: AnswerRecord): number =>
  Math.max(0, (record.backoff?.until ?? 0) - Date.now());

/** For a record that has just reached an outcome: the webhook is owed, and the worker starts afresh. */
export const concluded = ({ retryMs, notifies }: Uses<'retryMs' | 'notifies'>): Partial<AnswerRecord> => ({
  lease: undefined,
  backoff: undefined,
  notify: notifies ? new Date().toISOString() : undefined,
  due: dueAfter(retryMs),
});
