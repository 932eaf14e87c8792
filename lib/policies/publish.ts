import { hashOf } from '../core/bytes.ts';
import { Failure } from '../core/failure.ts';
import type { Readproof, Uses } from '../core/ports.ts';
import type { Caller } from '../shapes/access.ts';
import type { Published } from '../shapes/policies.ts';
import type { Policy } from '../shapes/policy-set.ts';
import { recordEvent } from '../store/catalog.ts';
import { type AdmitPorts, admit } from './admit.ts';
import { cachedUntil } from './documents.ts';
import { findPolicy } from './policy-set.ts';

async function effectOf(readproof: Readproof, policy: Policy, hash: string): Promise<string> {
  if (policy.tag) return `Answers keep to @${policy.tag} until you run \`promote ${policy.name}\`.`;
  const resource = await readproof.resource(policy.uri);
  if (!resource) return 'Answers will use it once you have run `setup`.';
  if (resource.policy.max_age_seconds && resource.current_snapshot_id) {
    const snapshot = await readproof.snapshot(resource.current_snapshot_id);
    const until = cachedUntil({ resource, snapshot }) as string;
    if (snapshot.content_hash !== hash && Date.parse(until) > Date.now()) {
      return `Answers pick it up at ${until}, when readproofd's cached copy expires.`;
    }
  }
  return 'The next answer uses it.';
}

/** Stores a new version of a policy that we host, byte for byte. */
export async function publish(
  ports: AdmitPorts & Uses<'shelf' | 'table'>,
  name: string,
  bytes: Uint8Array,
  caller: Caller,
): Promise<Published> {
  const policy = findPolicy(ports.set, name);
  if (policy.source) {
    throw new Failure('conflict', `Policy "${name}" has a ${policy.source.kind} source. Change it there.`);
  }
  await admit(ports, policy, bytes);
  const [content_hash, previous] = await Promise.all([hashOf(bytes), ports.shelf.read(name)]);
  const from = previous ? await hashOf(previous) : null;
  const effect = await effectOf(ports.readproof, policy, content_hash);
  if (from !== content_hash) {
    const event = { kind: 'published', by: caller.name, content_hash, from } as const;
    await recordEvent(ports.table, name, event, () => ports.shelf.write(name, bytes));
  }
  return { uri: policy.uri, content_hash, effect };
}
