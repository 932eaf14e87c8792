// Decides whether a request is a new ask or a repeat of one.
import { Failure } from '../core/failure.ts';
import { newId } from '../core/ids.ts';
import type { Keyring } from '../core/keyring.ts';
import type { Key, Table } from '../core/ports.ts';
import type { AnswerRecord } from '../shapes/record.ts';
import { Claim, claimKey } from '../store/claims.ts';
import { getRecord } from '../store/records.ts';

export interface Asking {
  ticket: string;
  question: string;
  by: string;
  idempotencyKey: string | undefined;
  arrived: number;
}

export interface Claimed extends Claim {
  key: Key;
  first: boolean;
}

const retryWindowMs = 3_600_000;

/** Without a key, a repeat shares only an answer that it overlapped, or retries one that has just failed. */
function isSpent(record: AnswerRecord, arrived: number): boolean {
  if (record.status === 'pending') return false;
  if (record.status === 'failed') return !(Date.parse(record.failure?.at ?? '') > arrived - retryWindowMs);
  return !!record.erased || Date.parse(record.facts?.answered_at ?? '') < arrived;
}

export async function claim(table: Table, keyring: Keyring, asking: Asking): Promise<Claimed> {
  const { ticket, by, idempotencyKey, arrived } = asking;
  // The keyring and the ticket salt these hashes. The caller's name keeps one token from another's answer.
  const question = keyring.mac('claim', [ticket, by, 'question', asking.question]);
  const key = claimKey(
    ticket,
    idempotencyKey ? keyring.mac('claim', [ticket, by, 'key', idempotencyKey]) : question,
  );
  let over: string | undefined;
  for (;;) {
    const at = Date.now();
    const mine = { answer_id: newId(at), question, at };
    if (await table.put({ ...key, ...mine }, over)) return { ...mine, key, first: true };

    const held = Claim.optional().parse(await table.get(key));
    over = held?.rev;
    if (!held) continue;
    if (held.question !== question) {
      throw new Failure(
        'idempotency_mismatch',
        'This Idempotency-Key came with another question before. Use a new key.',
      );
    }
    const record = idempotencyKey ? undefined : await getRecord(table, { ticket, answer_id: held.answer_id });
    if (!record || !isSpent(record, arrived)) return { ...held, key, first: false };
  }
}
