// Which versions each policy has had, who changed it, and which Merkle roots hold which versions.
// It grows with edits, not with asks.
import * as z from 'zod';
import { policyName } from '../core/document.ts';
import { newId, now } from '../core/ids.ts';
import type { Table } from '../core/ports.ts';
import type { Entry } from '../shapes/facts.ts';
import { PolicyEvent } from '../shapes/policies.ts';
import { collect, startingWith } from './table.ts';

const Sighting = z.object({
  uri: z.string(),
  content_hash: z.string(),
  snapshot_id: z.string(),
  observed_at: z.string(),
});
export type Sighting = z.infer<typeof Sighting>;

const Root = z.object({ root: z.string(), first_at: z.string(), versions: z.record(z.string(), z.string()) });
export type Root = z.infer<typeof Root>;

const partition = (name: string): string => `POLICY#${name}`;

// What this process knows to be stored. These items never change, so it cannot go stale.
const known = new WeakMap<Table, Set<string>>();

async function once(table: Table, id: string, store: () => Promise<unknown>): Promise<void> {
  const ids = known.get(table) ?? new Set();
  known.set(table, ids);
  if (ids.has(id)) return;
  await store();
  ids.add(id);
}

/** Keeps the first sighting of a version in each namespace. */
export function noteVersion(table: Table, sighting: Sighting): Promise<void> {
  const sk = `VERSION#${sighting.content_hash}#${sighting.uri}`;
  return once(table, sk, () =>
    table.put({ pk: partition(policyName(sighting.uri)), sk, ...Sighting.parse(sighting) }),
  );
}

export function noteRoot(table: Table, root: string, entries: Entry[], at: string): Promise<void> {
  const key = { pk: 'ROOTS', sk: root };
  return once(table, root, async () => {
    if (await table.get(key)) return;
    await Promise.all(entries.map((entry) => noteVersion(table, entry)));
    const versions = Object.fromEntries(entries.map((entry) => [policyName(entry.uri), entry.content_hash]));
    await table.put({ ...key, root, first_at: at, versions });
  });
}

/** Newest first. */
export async function readRoots(table: Table): Promise<Root[]> {
  const items = await collect(table, { partition: 'ROOTS', between: ['0', '~'] });
  return items.map((item) => Root.parse(item)).sort((a, b) => b.first_at.localeCompare(a.first_at));
}

export async function readSightings(table: Table, name: string): Promise<Sighting[]> {
  const items = await collect(table, { partition: partition(name), between: startingWith('VERSION#') });
  return items.map((item) => Sighting.parse(item));
}

/** Oldest first. */
export async function readEvents(table: Table, name: string): Promise<PolicyEvent[]> {
  const items = await collect(table, { partition: partition(name), between: startingWith('EVENT#') });
  return items.map((item) => PolicyEvent.parse(item)).sort((a, b) => a.at.localeCompare(b.at));
}

/** Writes the event before `act` and confirms it after, so that nothing changes without a name on it. */
export async function recordEvent(
  table: Table,
  name: string,
  event: Omit<PolicyEvent, 'at' | 'confirmed'>,
  act: () => Promise<void>,
  id: string = newId(),
): Promise<void> {
  const item = { pk: partition(name), sk: `EVENT#${id}`, ...event, at: now() };
  const written = (await table.put({ ...item, confirmed: false })) ?? (await table.get(item));
  await act();
  if (written) await table.put({ ...written, confirmed: true }, written.rev);
}
