import pMap from 'p-map';
import { Failure } from '../core/failure.ts';
import { now } from '../core/ids.ts';
import type { Keyring } from '../core/keyring.ts';
import type { Item, Table, Uses } from '../core/ports.ts';
import type { Caller } from '../shapes/access.ts';
import type { Erasure } from '../shapes/answers.ts';
import type { Act } from '../shapes/facts.ts';
import type { AnswerRecord } from '../shapes/record.ts';
import { Claim, claimPrefix, erasureKey } from '../store/claims.ts';
import { previewPrefix } from '../store/previews.ts';
import { createRecord, isIntact, recordsOf, updateRecord, vouch } from '../store/records.ts';
import { collect, keyOf, startingWith, ticketPartition } from '../store/table.ts';

const briskly = { concurrency: 16 };

function eraseRecord(
  table: Table,
  keyring: Keyring,
  record: AnswerRecord,
  erased: Act,
): Promise<AnswerRecord> {
  return updateRecord(table, record, (current) => {
    if (current.erased && !current.words) return undefined;
    const bare = {
      ...current,
      status: 'erased',
      erased,
      words: undefined,
      failure: undefined,
      lease: undefined,
    } as const;
    // An altered record is erased like any other, but does not come out of it vouched for.
    return isIntact(keyring, current) ? vouch(keyring, bare) : bare;
  });
}

/** Removes a ticket's words, and all that was derived from them. Safe to repeat, if it breaks off. */
export async function erase(
  ports: Uses<'table' | 'keyring' | 'log'>,
  ticket: string,
  caller: Caller,
): Promise<Erasure> {
  const { table } = ports;
  const keyring = await ports.keyring();
  const partition = ticketPartition(ticket);
  const itemsUnder = (prefix: string): Promise<Item[]> =>
    collect(table, { partition, between: startingWith(prefix) });
  if ((await collect(table, { partition, between: ['A', '~'] }, 1)).length === 0) {
    throw new Failure('not_found', `There is no ticket "${ticket}".`);
  }
  const erased = { by: caller.name, at: now() };
  await table.put({ ...erasureKey(ticket), ...erased });

  // An ask in flight may not have written its record yet. An erased one takes that place first.
  const claims = await itemsUnder(claimPrefix);
  const placeholder = (item: Item): Promise<unknown> => {
    const { answer_id, at } = Claim.parse(item);
    const asked = { asked_by: '', asked_at: new Date(at).toISOString() };
    return createRecord(table, vouch(keyring, { ticket, answer_id, status: 'erased', erased, ...asked }));
  };
  await pMap(claims, placeholder, briskly);
  const answers = await pMap(
    recordsOf(table, ticket),
    async (record) => (await eraseRecord(table, keyring, record, erased)).answer_id,
    briskly,
  );

  // Previews last: one that starts after this point finds its record erased.
  await pMap([...claims, ...(await itemsUnder(previewPrefix))], (item) => table.remove(keyOf(item)), briskly);
  ports.log.info('erased', { ticket, answers: answers.length, by: caller.name });
  return { ticket, answers: answers.length, ...erased };
}
