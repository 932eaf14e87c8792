// One attempt at a pending record, under a lease that lapses if this function dies.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { asFailure, Failure } from '../core/failure.ts';
import { newId, now } from '../core/ids.ts';
import type { Uses } from '../core/ports.ts';
import type { AnswerRecord } from '../shapes/record.ts';
import { concluded, dueAfter, postponed, waitOf } from '../store/owed.ts';
import { isIntact, updateRecord, vouch } from '../store/records.ts';
import { type ProducePorts, produce } from './produce.ts';

export type AttemptPorts = ProducePorts &
  Uses<'keyring' | 'queues' | 'log' | 'retryMs' | 'notifies' | 'later'>;

/** With the default backoff, about twenty minutes of trying. */
const queuedAttempts = 8;

const leaseMs = (retryMs: number): number => 3 * retryMs;

export function leased(retryMs: number, holder: string = newId()): Pick<AnswerRecord, 'lease' | 'due'> {
  const until = Date.now() + leaseMs(retryMs);
  return { lease: { holder, until }, due: dueAfter(retryMs, until) };
}

export const isLeased = ({ lease }: AnswerRecord): boolean => !!lease && lease.until > Date.now();

/** Returns nothing if the record is no longer pending, or another function is at work on it. */
export async function takeLease(
  ports: AttemptPorts,
  record: AnswerRecord,
): Promise<AnswerRecord | undefined> {
  const holder = newId();
  const taken = await updateRecord(ports.table, record, (current) =>
    current.status === 'pending' && !isLeased(current)
      ? { ...current, ...leased(ports.retryMs, holder) }
      : undefined,
  );
  return taken.lease?.holder === holder ? taken : undefined;
}

export function announce(ports: Pick<AttemptPorts, 'later' | 'queues'>, record: AnswerRecord): void {
  const job = { ticket: record.ticket, answer_id: record.answer_id };
  const queue = record.status === 'pending' ? 'answerer' : 'worker';
  // After a turn of the event loop, so that the reply goes out first.
  ports.later(nextTurn().then(() => ports.queues.send(queue, job, waitOf(record))));
}

async function recordFailure(ports: AttemptPorts, record: AnswerRecord, failure: Failure): Promise<void> {
  const keyring = await ports.keyring();
  const mine = (current: AnswerRecord): boolean =>
    current.status === 'pending' &&
    current.lease?.holder === record.lease?.holder &&
    isIntact(keyring, current);
  const result = await updateRecord(ports.table, record, (current) => {
    if (!mine(current)) return undefined;
    const noted = {
      ...current,
      lease: undefined,
      failure: { code: failure.code, detail: failure.message, at: now() },
    };
    const again =
      current.queued && failure.kind.retryAfter && (current.backoff?.attempts ?? 0) < queuedAttempts;
    if (again) return postponed(noted, ports.retryMs);
    return vouch(keyring, { ...noted, ...concluded(ports), status: 'failed' });
  });
  if (result.status === 'failed') ports.log.count('Failed');
  announce(ports, result);
}

/**
 * Starts on the question at once, while `stored` may still be writing the record. Returns nothing if that
 * write lost a race, or the record was taken away meanwhile: its state then says what happened.
 */
export async function attempt(
  ports: AttemptPorts,
  pending: AnswerRecord,
  stored: Promise<AnswerRecord | undefined>,
  onDraft?: (text: string) => void,
): Promise<AnswerRecord | undefined> {
  const { ticket, answer_id, words, lease } = pending;
  if (!words) throw new Failure('erased', 'The question has been erased.');
  const stop = new AbortController();
  const producing = produce(ports, { ticket, ...words }, { signal: stop.signal, onDraft });
  producing.catch(() => {});
  let heartbeat: NodeJS.Timeout | undefined;
  try {
    const opened = await stored;
    if (!opened) return undefined;
    let record = opened;
    const mine = (current: AnswerRecord): boolean =>
      current.status === 'pending' && current.lease?.holder === lease?.holder;
    const renew = async (): Promise<void> => {
      record = await updateRecord(ports.table, record, (current) =>
        mine(current) ? { ...current, ...leased(ports.retryMs, lease?.holder) } : undefined,
      );
      if (!mine(record)) stop.abort();
    };
    heartbeat = setInterval(
      () => renew().catch((error) => ports.log.failure('lease_not_renewed', error)),
      ports.retryMs,
    );

    try {
      const [{ text, holdReasons, facts, entries }, keyring] = await Promise.all([
        producing,
        ports.keyring(),
      ]);
      // Built on what this function authenticated, never on what the table may hold by now.
      const outcome = {
        status: facts.status,
        words: { ...words, text, hold_reasons: holdReasons },
        facts,
        entries,
      };
      const finished = vouch(keyring, { ...pending, ...outcome, ...concluded(ports), failure: undefined });
      record = await updateRecord(ports.table, record, (current) =>
        current.status === 'pending' ? finished : undefined,
      );
      if (record.facts?.manifest_id !== facts.manifest_id || !isIntact(keyring, record)) return undefined;
      ports.log.info('answered', { ticket, answer_id, status: facts.status, manifest_id: facts.manifest_id });
      ports.log.count(facts.status === 'held' ? 'Held' : 'Answered');
      announce(ports, record);
      return record;
    } catch (error) {
      if (stop.signal.aborted) return undefined;
      const failure = asFailure(error);
      // If even this cannot be written, the lease lapses and the sweep takes over.
      await recordFailure(ports, record, failure).catch((cause) =>
        ports.log.failure('failure_not_recorded', cause),
      );
      throw failure;
    }
  } finally {
    clearInterval(heartbeat);
    stop.abort();
  }
}
