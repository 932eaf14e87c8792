import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { randomHex } from '../core/bytes.ts';
import { Failure } from '../core/failure.ts';
import type { Keyring } from '../core/keyring.ts';
import type { AnswerRecord } from '../shapes/record.ts';
import { takeSeat } from '../store/claims.ts';
import { dueAfter } from '../store/owed.ts';
import { createRecord, getRecord, requireIntact, updateRecord, vouch } from '../store/records.ts';
import { type AttemptPorts, announce, attempt, leased, takeLease } from './attempt.ts';
import { type Asking, type Claimed, claim } from './claim.ts';

export interface AskRequest extends Omit<Asking, 'arrived'> {
  /** Return the record while it is pending, and leave the answer to the queue. */
  queued: boolean;
  onDraft?: (text: string) => void;
}

type Step = Promise<AnswerRecord | undefined>;

/** Writes the pending record, and answers it unless it is for the queue. */
async function open(ports: AttemptPorts, keyring: Keyring, request: AskRequest, claimed: Claimed): Step {
  const { ticket, question, by, queued, onDraft } = request;
  const pending = vouch(keyring, {
    ticket,
    answer_id: claimed.answer_id,
    status: 'pending',
    asked_by: by,
    asked_at: new Date(claimed.at).toISOString(),
    words: { question, salt: randomHex(32) },
    ...(queued ? { queued, due: dueAfter(ports.retryMs) } : leased(ports.retryMs)),
  });
  // The model need not wait for these writes, so its request leaves first.
  const stored = nextTurn()
    .then(() => takeSeat(ports.table, claimed.key))
    .then(() => createRecord(ports.table, pending));
  if (!queued) return attempt(ports, pending, stored, onDraft);
  const record = await stored;
  if (record) announce(ports, record);
  return record;
}

/** A retry takes up the failed record, so that however many it takes, there is one answer. */
function reopen(ports: AttemptPorts, keyring: Keyring, failed: AnswerRecord, queued: boolean): Step {
  const reset = {
    failure: undefined,
    backoff: undefined,
    notify: undefined,
    queued,
    due: dueAfter(ports.retryMs),
  };
  return updateRecord(ports.table, failed, (current) =>
    current.rev === failed.rev ? vouch(keyring, { ...failed, ...reset, status: 'pending' }) : undefined,
  );
}

/** Moves an answer that was already claimed along. Returns nothing if there is still something to wait for. */
async function follow(
  ports: AttemptPorts,
  keyring: Keyring,
  asking: AskRequest & Asking,
  claimed: Claimed,
): Step {
  let record = await getRecord(ports.table, { ticket: asking.ticket, answer_id: claimed.answer_id });
  if (!record) {
    // Its claimant is about to write it, unless it died. Of two that write it, only one succeeds.
    const abandoned = asking.queued || Date.now() - claimed.at > ports.retryMs / 5;
    return abandoned ? open(ports, keyring, asking, claimed) : undefined;
  }
  if (record.erased) throw new Failure('erased', 'This ticket was erased while it was being answered.');
  requireIntact(keyring, record);

  if (record.status === 'failed' && record.failure) {
    const { code, detail, at } = record.failure;
    if (Date.parse(at) > asking.arrived) throw new Failure(code, detail);
    record = await reopen(ports, keyring, record, asking.queued);
    if (record?.status !== 'pending') return undefined;
    requireIntact(keyring, record);
    if (asking.queued) announce(ports, record);
  }
  if (record.status !== 'pending' || asking.queued) return record;

  const taken = await takeLease(ports, record);
  if (taken) requireIntact(keyring, taken);
  return taken && attempt(ports, taken, Promise.resolve(taken), asking.onDraft);
}

/** Answers a question, or joins the same request where it is already under way. */
export async function ask(ports: AttemptPorts, request: AskRequest): Promise<AnswerRecord> {
  const asking = { ...request, arrived: Date.now() };
  const keyring = await ports.keyring();
  const claimed = await claim(ports.table, keyring, asking);
  let record = await (claimed.first ? open : follow)(ports, keyring, asking, claimed);
  for (let pause = 20; !record; pause = Math.min(pause * 1.5, 500)) {
    await sleep(pause);
    record = await follow(ports, keyring, asking, claimed);
  }
  return record;
}
