import { Failure, isFailure } from '../core/failure.ts';
import type { Readproof, Uses } from '../core/ports.ts';
import type { Caller } from '../shapes/access.ts';
import type { Promotion } from '../shapes/policies.ts';
import type { Policy } from '../shapes/policy-set.ts';
import type { Resolved } from '../shapes/readproof.ts';
import { noteVersion, recordEvent } from '../store/catalog.ts';
import { type AdmitPorts, admit } from './admit.ts';
import { deliveredDocument } from './documents.ts';
import { findPolicy } from './policy-set.ts';

/** readproofd gives a snapshot's bytes only through a tag, so one is set that nothing mounts. */
export const readingTagPrefix = 'ticketproof-read-';

async function readSnapshot(readproof: Readproof, policy: Policy, id: string): Promise<Resolved> {
  const snapshot = await readproof.snapshot(id).catch((error: unknown) => {
    if (!isFailure(error, 'readproof_mismatch')) throw error;
  });
  if (snapshot?.resource_uri !== policy.uri) {
    throw new Failure(
      'not_found',
      `${policy.uri} has no such snapshot. \`history ${policy.name}\` lists them.`,
    );
  }
  const tag = readingTagPrefix + snapshot.content_hash.slice(-32);
  await readproof.setTag(policy.uri, tag, id);
  return { ...(await readproof.resolve(`${policy.uri}@${tag}`)), snapshot };
}

async function taggedHash(readproof: Readproof, uri: string, tag: string): Promise<string | null> {
  const target = (await readproof.tags(uri)).find((candidate) => candidate.tag === tag);
  return target ? (await readproof.snapshot(target.snapshot_id)).content_hash : null;
}

/** Moves the policy's tag to its source's present text or, given a snapshot, back to that. */
export async function promote(
  ports: AdmitPorts & Uses<'table'>,
  name: string,
  snapshotId: string | undefined,
  caller: Caller,
): Promise<Promotion> {
  const { readproof, table } = ports;
  const policy = findPolicy(ports.set, name);
  const { uri, tag = 'prod' } = policy;
  const [target, from] = await Promise.all([
    snapshotId ? readSnapshot(readproof, policy, snapshotId) : readproof.resolve(uri),
    taggedHash(readproof, uri, tag),
  ]);
  const { content_hash, bytes } = await deliveredDocument(ports, policy, target);
  await admit(ports, policy, bytes);

  const { id: snapshot_id, observed_at } = target.snapshot;
  const moved = from !== content_hash;
  const setTag = (): Promise<void> => readproof.setTag(uri, tag, snapshot_id);
  await noteVersion(table, { uri, content_hash, snapshot_id, observed_at });
  const event = { kind: 'promoted', by: caller.name, tag, content_hash, from } as const;
  await (moved ? recordEvent(table, name, event, setTag) : setTag());

  const effect = policy.tag
    ? `Answers ${moved ? 'use this version from now on' : 'were already using this text'}.`
    : `Answers do not follow this tag: "${name}" is not mounted by tag. To change them, publish.`;
  return { uri, tag, snapshot_id, content_hash, moved, effect };
}
