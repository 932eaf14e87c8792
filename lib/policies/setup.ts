import pMap from 'p-map';
import { shortHash } from '../core/bytes.ts';
import { Failure, isFailure } from '../core/failure.ts';
import type { Uses } from '../core/ports.ts';
import type { Caller } from '../shapes/access.ts';
import type { Setup, SetupItem } from '../shapes/policies.ts';
import type { Policy } from '../shapes/policy-set.ts';
import { noteVersion, readEvents, recordEvent } from '../store/catalog.ts';
import { deliveredDocument } from './documents.ts';
import { allWell, failedCheck, type InspectPorts, inspectPolicy } from './inspect.ts';
import { declaredRegistration, describeRegistration } from './registration.ts';

type SetupPorts = InspectPorts & Uses<'set' | 'table'>;

/** Notes the first version, and gives a policy that is mounted by tag its tag. It never moves one. */
async function firstRead(ports: SetupPorts, policy: Policy, caller: Caller): Promise<SetupItem['tagged']> {
  const { readproof, table } = ports;
  const { uri, name, tag } = policy;
  const resolved = await readproof.resolve(uri);
  const { content_hash } = await deliveredDocument(ports, policy, resolved);
  const { id: snapshot_id, observed_at } = resolved.snapshot;
  await noteVersion(table, { uri, content_hash, snapshot_id, observed_at });
  if (!tag || (await readproof.tags(uri)).some((existing) => existing.tag === tag)) return undefined;

  // After a move to a new namespace the source may hold an edit that nobody has promoted.
  const last = (await readEvents(table, name)).findLast((event) => event.tag === tag && event.confirmed);
  if (last && last.content_hash !== content_hash) {
    throw new Failure(
      'not_set_up',
      `Its source is at ${shortHash(content_hash)}, but ${shortHash(last.content_hash)} was promoted last, so no tag was set. Publish that text again, or promote the new one.`,
    );
  }
  const event = { kind: 'promoted', by: caller.name, tag, content_hash, from: null } as const;
  await recordEvent(
    table,
    name,
    event,
    () => readproof.setTag(uri, tag, snapshot_id),
    `${uri}@${tag}#${content_hash}`,
  );
  return { tag, snapshot_id };
}

async function setUpPolicy(ports: SetupPorts, policy: Policy, caller: Caller): Promise<SetupItem> {
  const registration = await declaredRegistration(ports, policy);
  const declared = describeRegistration(registration);
  const item: SetupItem = { name: policy.name, uri: policy.uri, declared, registered: false, findings: [] };
  try {
    if (!policy.source) await ports.shelf.seed(policy.name);
    const existing = await ports.readproof.resource(policy.uri);
    const resource = existing ?? (await ports.readproof.register(registration));
    item.registered = !existing;
    if (describeRegistration(resource) === declared) item.tagged = await firstRead(ports, policy, caller);
  } catch (error) {
    // An outage is the call's failure. Anything else is this policy's, and the others go on.
    if (!(error instanceof Failure) || isFailure(error, 'readproof_unavailable', 'unavailable')) throw error;
    return { ...item, findings: [failedCheck(policy, error)] };
  }
  return { ...item, findings: await inspectPolicy(ports, policy) };
}

/** Fills in what is missing and changes nothing else, so it is safe to repeat, even at once. */
export async function setup(ports: SetupPorts, caller: Caller): Promise<Setup> {
  const items = await pMap(ports.set.policies, (policy) => setUpPolicy(ports, policy, caller), {
    concurrency: 8,
  });
  return { ok: items.every(({ findings }) => allWell(findings)), items };
}
