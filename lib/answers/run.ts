// One Readproof run: the record of which policy text an answer was given.
import { checkTotalSize, type PolicyDocument } from '../core/document.ts';
import { Failure, isFailure } from '../core/failure.ts';
import { newId } from '../core/ids.ts';
import type { Readproof, Uses } from '../core/ports.ts';
import { type CurrentPorts, deliveredDocument } from '../policies/documents.ts';
import { mountUri } from '../policies/policy-set.ts';
import type { Entry } from '../shapes/facts.ts';
import type { Manifest, Snapshot } from '../shapes/readproof.ts';

export type RunPorts = CurrentPorts & Uses<'set'>;

export interface Run {
  id: string;
  documents: PolicyDocument[];
  entries: Entry[];
}

export function entryOf(uri: string, ref: string | undefined, snapshot: Snapshot): Entry {
  const { id, content_hash, source_revision, observed_at } = snapshot;
  // A source chooses its own revision string, and a hundred of them must fit in one item.
  const revision = source_revision.slice(0, 200).toWellFormed();
  return { uri, ...(ref && { ref }), snapshot_id: id, content_hash, source_revision: revision, observed_at };
}

type OnMount = (document: PolicyDocument, position: number) => void;

async function mountOnce(ports: RunPorts, ticket: string, onMount: OnMount): Promise<Run> {
  const run: Run = { id: `ticket-${ticket}-${newId()}`, documents: [], entries: [] };
  await ports.readproof.startRun(run.id);
  let size = 0;
  // One at a time: readproofd orders entries as they arrive.
  for (const policy of ports.set.policies) {
    const resolved = await ports.readproof.mount(run.id, mountUri(policy));
    const document = await deliveredDocument(ports, policy, resolved);
    size += document.bytes.length;
    checkTotalSize(size);
    onMount(document, run.documents.length);
    run.documents.push(document);
    run.entries.push(entryOf(policy.uri, policy.tag, resolved.snapshot));
  }
  return run;
}

/** Neither a start nor a mount may be repeated, so a lost reply means a new run. */
export async function mountPolicies(ports: RunPorts, ticket: string, onMount: OnMount): Promise<Run> {
  try {
    return await mountOnce(ports, ticket, onMount);
  } catch (error) {
    if (!isFailure(error, 'readproof_unavailable')) throw error;
    return mountOnce(ports, ticket, onMount);
  }
}

type Listed = Pick<Entry, 'uri' | 'content_hash'>;

export const sameEntries = (a: Listed[], b: Listed[]): boolean =>
  a.length === b.length &&
  a.every(
    ({ uri, content_hash }, position) =>
      uri === b[position]?.uri && content_hash === b[position].content_hash,
  );

export async function commitRun(readproof: Readproof, run: Run): Promise<Manifest> {
  const manifest = await readproof.commit(run.id);
  if (sameEntries(manifest.entries, run.entries)) return manifest;
  throw new Failure('readproof_mismatch', `The manifest of ${run.id} is not what was mounted. Ask again.`);
}
