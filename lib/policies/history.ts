import pMap from 'p-map';
import { Failure, orFailure } from '../core/failure.ts';
import type { Uses } from '../core/ports.ts';
import type { History, Version } from '../shapes/policies.ts';
import { noteVersion, readEvents, readSightings } from '../store/catalog.ts';
import { slicePage, type Window } from '../store/listing.ts';
import { findPolicy } from './policy-set.ts';
import { readingTagPrefix } from './promote.ts';

/** A row for each version, newest first, from our own catalog: readproofd's list has a row for each fetch. */
export async function history(
  { set, readproof, table }: Uses<'set' | 'readproof' | 'table'>,
  name: string,
  window: Window,
): Promise<History> {
  const { uri, tag: mountedTag } = findPolicy(set, name);
  const taggedVersions = async (): Promise<{ tag: string; hash: string }[]> =>
    pMap(
      (await readproof.tags(uri)).filter(({ tag }) => !tag.startsWith(readingTagPrefix)),
      async ({ tag, snapshot_id }) => ({ tag, hash: (await readproof.snapshot(snapshot_id)).content_hash }),
    );
  const [sightings, events, tags, newest] = await Promise.all([
    readSightings(table, name),
    readEvents(table, name),
    taggedVersions(),
    orFailure(readproof.resolve(uri)),
  ]);
  const source = newest instanceof Failure ? undefined : newest.snapshot;
  if (source && !sightings.some((seen) => seen.content_hash === source.content_hash && seen.uri === uri)) {
    const sighting = { ...source, uri, snapshot_id: source.id };
    await noteVersion(table, sighting);
    sightings.push(sighting);
  }

  const mounted = mountedTag ? tags.find(({ tag }) => tag === mountedTag)?.hash : source?.content_hash;
  const versions = new Map<string, Version>();
  const versionOf = (content_hash: string, at: string): Version => {
    const version = versions.get(content_hash) ?? {
      content_hash,
      snapshot_id: null,
      observed_at: at,
      tags: tags.filter(({ hash }) => hash === content_hash).map(({ tag }) => tag),
      mounted: content_hash === mounted,
      events: [],
    };
    if (Date.parse(at) < Date.parse(version.observed_at)) version.observed_at = at;
    versions.set(content_hash, version);
    return version;
  };
  for (const seen of sightings) {
    const version = versionOf(seen.content_hash, seen.observed_at);
    // Only a snapshot of the present namespace can be promoted.
    if (seen.uri === uri || !version.snapshot_id) version.snapshot_id = seen.snapshot_id;
  }
  for (const event of events) versionOf(event.content_hash, event.at).events.push(event);

  const rows = [...versions.values()].sort((a, b) => Date.parse(b.observed_at) - Date.parse(a.observed_at));
  return { uri, ...slicePage(rows, window) };
}
