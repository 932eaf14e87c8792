// Who was answered under a version of a policy, and whether what they were told has changed since.

import { type RecordedPorts, recordedDocuments } from '../answers/recorded.ts';
import { type PolicyDocument, policyName, toTextSpan } from '../core/document.ts';
import { Failure } from '../core/failure.ts';
import type { Uses } from '../core/ports.ts';
import { type Revised, revisionsBetween } from '../grounding/revision.ts';
import { type CurrentPorts, currentDocument } from '../policies/documents.ts';
import { findPolicy } from '../policies/policy-set.ts';
import type { Citation } from '../shapes/facts.ts';
import type { PassageChange, Recall, Recalled } from '../shapes/policies.ts';
import { type Finished, isFinished } from '../shapes/record.ts';
import { readRoots, readSightings } from '../store/catalog.ts';
import { badCursor, fitting, listRecords, type Window } from '../store/listing.ts';

type RecallPorts = RecordedPorts & CurrentPorts & Uses<'set' | 'table'>;

/** Empty roots to pass over in one call, before returning a cursor instead. */
const rootsPerPage = 20;
const excerpt = (text: string): string => text.slice(0, 2000).toWellFormed();

/** A version is a content hash, six or more of its first digits, or a snapshot id. */
async function hashOfVersion(ports: RecallPorts, name: string, version: string): Promise<string> {
  if (version.startsWith('snap_')) {
    const snapshot = await ports.readproof.snapshot(version).catch(() => undefined);
    if (snapshot && policyName(snapshot.resource_uri) === name) return snapshot.content_hash;
  }
  const prefix = `sha256:${version.toLowerCase().replace(/^sha256:/, '')}`;
  const matches = (await readSightings(ports.table, name)).filter(
    (seen) => seen.snapshot_id === version || (prefix.length >= 13 && seen.content_hash.startsWith(prefix)),
  );
  const [hash, another] = new Set(matches.map((seen) => seen.content_hash));
  if (hash && !another) return hash;
  throw new Failure(
    'not_found',
    `That names no single version of "${name}". \`history ${name}\` lists them.`,
  );
}

function changesTo(citations: Citation[], old: PolicyDocument, revisions: Revised[]): PassageChange[] {
  const spans = citations.filter(({ uri }) => uri === old.uri).map((citation) => toTextSpan(old, citation));
  return revisions.flatMap((revision) => {
    const { before } = revision;
    if (!before || !spans.some(({ start, end }) => start < before.end && end > before.start)) return [];
    const { after } = revision;
    return { before: excerpt(before.text), after: after ? excerpt(after.text) : null };
  });
}

/** All the records share a Merkle root, and so a version of the policy. */
async function describeAll(
  ports: RecallPorts,
  records: Finished[],
  name: string,
  current: PolicyDocument | undefined,
): Promise<Recalled[]> {
  const [first] = records;
  const entry = first?.entries.find(({ uri }) => policyName(uri) === name);
  if (!first || !entry) return [];
  const old = (await recordedDocuments(ports, first, [entry])).documents[0] as PolicyDocument;
  const revisions = revisionsBetween(old, current ?? { text: '' });
  return records.map(({ ticket, answer_id, status, words, facts }) => {
    const changes = changesTo(facts.citations, old, revisions);
    return {
      ticket,
      answer_id,
      at: facts.answered_at,
      status,
      question: words?.question ?? null,
      answer: status === 'answered' ? (words?.text ?? null) : null,
      content_hash: entry.content_hash,
      affected: changes.length > 0,
      changes,
    };
  });
}

/** Pages root by root, newest first. The cursor is `<root>.<last answer id>`. */
export async function recall(
  ports: RecallPorts,
  { name, version, cursor, ...window }: Window & { name: string; version?: string | undefined },
): Promise<Recall> {
  const policy = ports.set.policies.find((it) => it.name === name);
  const [current, allRoots, wanted] = await Promise.all([
    policy && currentDocument(ports, policy),
    readRoots(ports.table),
    version && hashOfVersion(ports, name, version),
  ]);
  // A policy that has left the set has no current version, and all that was cited from it has changed.
  if (!allRoots.some(({ versions }) => Object.hasOwn(versions, name))) findPolicy(ports.set, name);
  const [fromRoot, after] = cursor?.split('.') ?? [];
  const start = fromRoot ? allRoots.findIndex(({ root }) => root === fromRoot) : 0;
  if (start < 0) throw badCursor();
  const roots = allRoots.slice(start).filter(({ versions }) => {
    const hash = Object.hasOwn(versions, name) && versions[name];
    return hash && (wanted ? hash === wanted : hash !== current?.content_hash);
  });

  const found: { item: Recalled; root: string }[] = [];
  let next: string | null = null;
  for (const [position, { root }] of roots.entries()) {
    const limit = window.limit - found.length;
    if (limit === 0 || position === rootsPerPage) next ??= `${root}.`;
    if (next) break;
    const page = await listRecords(
      ports.table,
      { root },
      { ...window, limit, cursor: root === fromRoot ? after : undefined },
    );
    const items = await describeAll(ports, page.items.filter(isFinished), name, current);
    found.push(...items.map((item) => ({ item, root })));
    next = page.next && `${root}.${page.next}`;
  }
  const kept = fitting(found);
  const last = kept.length < found.length && kept.at(-1);
  return {
    items: kept.map(({ item }) => item),
    next: last ? `${last.root}.${last.item.answer_id}` : next,
    current_hash: current?.content_hash ?? null,
  };
}
