import { Failure } from '../core/failure.ts';
import type { Keyring } from '../core/keyring.ts';
import type { Item, Key, Table } from '../core/ports.ts';
import { type AnswerKey, AnswerRecord, type Finished, isFinished, refOf, Vouched } from '../shapes/record.ts';
import { owed } from './owed.ts';
import { shardOf, startingWith, ticketPartition, update } from './table.ts';

export const answerPrefix = 'ANSWER#';

const recordKey = ({ ticket, answer_id }: AnswerKey): Key => ({
  pk: ticketPartition(ticket),
  sk: answerPrefix + answer_id,
});

export const refOfKey = ({ pk, sk }: Key): AnswerKey => ({
  ticket: pk.slice(ticketPartition('').length),
  answer_id: sk.slice(answerPrefix.length),
});

function toItem(record: AnswerRecord): Item {
  const shard = shardOf(record.answer_id);
  const owes = owed(record).length > 0;
  return {
    ...record,
    ...recordKey(record),
    by_time: `${shard}`,
    by_status: `${record.status}#${shard}`,
    by_root: record.facts && `${record.facts.merkle_root}#${shard}`,
    owed: owes ? `${shard}` : undefined,
    due: owes ? (record.due ?? record.asked_at) : undefined,
  };
}

/** A mangled or misplaced item reads as a record that is not intact, and spoils no list that holds it. */
export function fromItem(item: Item): AnswerRecord {
  const ref = refOfKey(item);
  const { data } = AnswerRecord.safeParse(item);
  if (data) return { ...data, ...ref };
  const failure = { code: 'record_altered', detail: 'The stored item is unreadable.', at: '' } as const;
  return { ...ref, status: 'failed', asked_by: '', asked_at: '', mac: '', rev: item.rev, failure };
}

export async function getRecord(table: Table, ref: AnswerKey): Promise<AnswerRecord | undefined> {
  const item = await table.get(recordKey(ref));
  return item && fromItem(item);
}

/** Returns nothing if the answer id is taken. */
export async function createRecord(table: Table, record: AnswerRecord): Promise<AnswerRecord | undefined> {
  const item = await table.put(toItem(record));
  return item && { ...record, rev: item.rev };
}

export function updateRecord(
  table: Table,
  known: AnswerRecord,
  change: (record: AnswerRecord) => AnswerRecord | undefined,
): Promise<AnswerRecord> {
  return update(
    known,
    change,
    (record, over) => table.put(toItem(record), over ?? ''),
    async () => (await getRecord(table, known)) ?? Promise.reject(missing(refOf(known))),
  );
}

/** Newest first. */
export async function* recordsOf(
  table: Table,
  ticket: string,
  pageSize?: number,
): AsyncIterable<AnswerRecord> {
  const query = {
    partition: ticketPartition(ticket),
    between: startingWith(answerPrefix),
    newestFirst: true,
  };
  for await (const item of table.query({ ...query, pageSize })) yield fromItem(item);
}

const missing = (ref: string): Failure =>
  new Failure('not_found', `There is no answer for "${ref}". Check the id.`);

/** `<ticket>@<answer_id>`, or the ticket's newest answer, provided that it is `wanted`. */
export async function findRecord(
  table: Table,
  ref: string,
  wanted: (record: AnswerRecord) => boolean,
): Promise<AnswerRecord> {
  const [ticket = '', answer_id] = ref.split('@');
  const named = answer_id && (await getRecord(table, { ticket, answer_id }));
  for await (const record of answer_id ? [named] : recordsOf(table, ticket, 1)) {
    if (record && wanted(record)) return record;
  }
  throw missing(ref);
}

/** As `findRecord`, among answers that have a manifest. */
export async function findFinished(table: Table, ref: string): Promise<Finished> {
  let passed: AnswerRecord | undefined;
  try {
    return (await findRecord(table, ref, (record) => {
      passed ??= record;
      return isFinished(record);
    })) as Finished;
  } catch (error) {
    if (!passed || !(error instanceof Failure) || error.code !== 'not_found') throw error;
    if (passed.failure?.code === 'record_altered') throw altered(passed);
    throw new Failure('conflict', `"${ref}" has no manifest: its status is ${passed.status}.`);
  }
}

function vouchedPart(record: Omit<AnswerRecord, 'mac'>): unknown {
  return Object.fromEntries(Vouched.keyof().options.map((field) => [field, record[field]]));
}

export const vouch = (keyring: Keyring, record: Omit<AnswerRecord, 'mac'>): AnswerRecord => ({
  ...record,
  mac: keyring.mac('record', vouchedPart(record)),
});

export const isIntact = (keyring: Keyring, record: AnswerRecord): boolean =>
  keyring.accepts('record', vouchedPart(record), record.mac);

export const altered = (record: AnswerKey): Failure =>
  new Failure(
    'record_altered',
    `The record of ${refOf(record)} was changed outside Ticketproof. Restore it from a backup of the table.`,
  );

export function requireIntact(keyring: Keyring, record: AnswerRecord): void {
  if (!isIntact(keyring, record)) throw altered(record);
}
