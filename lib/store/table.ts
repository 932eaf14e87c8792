// The table's layout, and the reading and writing that every kind of item shares.
import type { Item, Key, Query, Table } from '../core/ports.ts';

/** Each index is named for its partition attribute. The value is its sort attribute. */
export const indexes = { by_time: 'sk', by_status: 'sk', by_root: 'sk', owed: 'due' } as const;

/** No index partition takes every write. Fixed for good: stored items carry their shard. */
export const shards = [0, 1, 2, 3];

export const shardOf = (id: string): number =>
  [...id].reduce((sum, character) => sum + character.charCodeAt(0), 0) % shards.length;

/** Everything derived from a ticket's text is here, so erasure has one place to look. */
export const ticketPartition = (ticket: string): string => `TICKET#${ticket}`;

export const startingWith = (prefix: string): [string, string] => [prefix, `${prefix}~`];

export const keyOf = ({ pk, sk }: Key): Key => ({ pk, sk });

export async function collect(table: Table, query: Query, most = Number.POSITIVE_INFINITY): Promise<Item[]> {
  const items: Item[] = [];
  for await (const item of table.query({ ...query, pageSize: Number.isFinite(most) ? most : undefined })) {
    if (items.push(item) >= most) break;
  }
  return items;
}

/**
 * Applies `change` to the newest revision, however many writers race. `change` returns nothing to leave the
 * item alone, and may run again on its own result when a reply is lost.
 */
export async function update<Value extends { rev?: string }>(
  known: Value,
  change: (value: Value) => Value | undefined,
  write: (value: Value, over: string | undefined) => Promise<Item | undefined>,
  read: () => Promise<Value>,
): Promise<Value> {
  for (let current = known; ; current = await read()) {
    const changed = change(current);
    if (!changed) return current;
    const written = await write(changed, current.rev);
    if (written) return { ...changed, rev: written.rev };
  }
}
