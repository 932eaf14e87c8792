// Pages of records, newest first. The time that one takes follows the page, not the table.
import { Failure } from '../core/failure.ts';
import { idPrefix } from '../core/ids.ts';
import { limits } from '../core/limits.ts';
import type { Item, Query, Table } from '../core/ports.ts';
import { Id, type Page } from '../shapes/names.ts';
import type { AnswerRecord } from '../shapes/record.ts';
import { answerPrefix, fromItem, refOfKey } from './records.ts';
import { collect, keyOf, shards, ticketPartition } from './table.ts';

export interface Window {
  from?: string | undefined;
  to?: string | undefined;
  /** The id of the last answer already seen. */
  cursor?: string | undefined;
  limit: number;
}

export type Selection = { ticket: string } | { status: string } | { root: string } | 'all';

export const badCursor = (): Failure =>
  new Failure('invalid_request', 'cursor: must be the `next` of the page before.');

const dayMs = 86_400_000;

function boundsOf({ from, to, cursor }: Window): [string, string] {
  if (cursor && !Id.safeParse(cursor).success) throw badCursor();
  const end = to ? `${idPrefix(Date.parse(to) + (to.includes('T') ? 0 : dayMs - 1))}~` : '~';
  const start = from ? idPrefix(Date.parse(from)) : '';
  return [answerPrefix + start, answerPrefix + (cursor && cursor < end ? cursor : end)];
}

function partitionsOf(selection: Selection): Pick<Query, 'index' | 'partition'>[] {
  if (selection === 'all') return shards.map((shard) => ({ index: 'by_time', partition: `${shard}` }));
  if ('ticket' in selection) return [{ partition: ticketPartition(selection.ticket) }];
  const [index, value] =
    'status' in selection
      ? (['by_status', selection.status] as const)
      : (['by_root', selection.root] as const);
  return shards.map((shard) => ({ index, partition: `${value}#${shard}` }));
}

/** The longest start of `items` that fits in a reply. It is never empty unless they are. */
export function fitting<Value>(items: Value[]): Value[] {
  let size = 0;
  return items.filter((item, position) => {
    size += Buffer.byteLength(JSON.stringify(item));
    return position === 0 || size <= limits.replyBytes;
  });
}

export async function listRecords(
  table: Table,
  selection: Selection,
  window: Window,
): Promise<Page<AnswerRecord>> {
  const between = boundsOf(window);
  if (between[0] > between[1]) return { items: [], next: null };
  const newestFirst = (a: Item, b: Item): number => (a.sk < b.sk ? 1 : -1);
  // Two more than asked for: the cursor's own row, and one to learn whether there is a next page.
  const perShard = await Promise.all(
    partitionsOf(selection).map((where) =>
      collect(table, { ...where, between, newestFirst: true }, window.limit + 2),
    ),
  );
  const rows = perShard
    .flat()
    .filter(({ sk }) => sk !== answerPrefix + window.cursor)
    .sort(newestFirst);
  const wanted = rows.slice(0, window.limit);
  const whole = typeof selection === 'object' && 'ticket' in selection;
  const found = (whole ? wanted : await table.getMany(wanted.map(keyOf))).sort(newestFirst);
  const kept = fitting(found);
  const last = kept.length < found.length ? kept.at(-1) : rows.length > wanted.length && wanted.at(-1);
  return { items: kept.map(fromItem), next: last ? refOfKey(last).answer_id : null };
}

/** For the short lists that are read whole. The cursor is an offset. */
export function slicePage<Value>(all: Value[], { cursor, limit }: Window): Page<Value> {
  if (cursor && !/^\d{1,9}$/.test(cursor)) throw badCursor();
  const start = Number(cursor ?? 0);
  const items = fitting(all.slice(start, start + limit));
  const end = start + items.length;
  return { items, next: end < all.length ? `${end}` : null };
}
