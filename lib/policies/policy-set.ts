import { Failure } from '../core/failure.ts';
import type { Declaration, Policy, PolicySet } from '../shapes/policy-set.ts';

export function policySet({ namespace, policies }: Declaration): PolicySet {
  const uriOf = (name: string): string => `readproof://${namespace}/policies/${name}`;
  return { namespace, policies: policies.map((policy) => ({ ...policy, uri: uriOf(policy.name) })) };
}

export function findPolicy({ policies }: PolicySet, name: string): Policy {
  const policy = policies.find((candidate) => candidate.name === name);
  if (policy) return policy;
  const known = policies.map((candidate) => candidate.name).join(', ');
  throw new Failure('not_found', `There is no policy "${name}". The policies are: ${known}.`);
}

/** Where the policy bucket keeps a document that we host. */
export const publishedKey = (name: string): string => `policies/${name}`;

/** What an ask mounts. */
export const mountUri = ({ uri, tag }: Policy): string => (tag ? `${uri}@${tag}` : uri);

export function stylePosition({ policies }: PolicySet): number | null {
  const position = policies.findIndex(({ role }) => role === 'style');
  return position < 0 ? null : position;
}

export const moveNamespace =
  'readproofd cannot change a registration. Undo the change, or set a new namespace in policies.json, restart (or deploy) and run `setup`: history, diff and recall carry over.';
