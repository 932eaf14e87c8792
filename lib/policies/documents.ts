// Turns what readproofd delivers into documents that may be relied on.
import { LRUCache } from 'lru-cache';
import { hashOf, shortHash } from '../core/bytes.ts';
import { type PolicyDocument, policyName, policyText } from '../core/document.ts';
import { Failure, isFailure } from '../core/failure.ts';
import { limits } from '../core/limits.ts';
import type { Uses } from '../core/ports.ts';
import type { Policy } from '../shapes/policy-set.ts';
import type { Resolved } from '../shapes/readproof.ts';
import { mountUri, moveNamespace } from './policy-set.ts';

type Content = Pick<PolicyDocument, 'bytes' | 'text'>;

// Bytes never change under their hash, so a warm function keeps them.
const contents = new LRUCache<string, Content>({
  maxSize: 8 * limits.policyBytes,
  sizeCalculation: ({ bytes }) => bytes.length,
});

export function knownDocument({
  uri,
  content_hash,
}: {
  uri: string;
  content_hash: string;
}): PolicyDocument | undefined {
  const content = contents.get(content_hash);
  return content && { uri, content_hash, ...content };
}

export async function checkedDocument(
  uri: string,
  content_hash: string,
  bytes: Uint8Array,
): Promise<PolicyDocument> {
  const known = knownDocument({ uri, content_hash });
  if (known && Buffer.compare(known.bytes, bytes) === 0) return known;
  const name = policyName(uri);
  if ((await hashOf(bytes)) !== content_hash) {
    throw new Failure(
      'readproof_mismatch',
      `The bytes delivered for policy "${name}" do not match their hash.`,
    );
  }
  const content = { bytes, text: policyText(name, bytes) };
  contents.set(content_hash, content);
  return { uri, content_hash, ...content };
}

/** When readproofd will next read the source, if it keeps a copy meanwhile. */
export function cachedUntil({
  resource,
  snapshot,
}: Pick<Resolved, 'resource' | 'snapshot'>): string | undefined {
  const seconds = resource.policy.max_age_seconds;
  return seconds ? new Date(Date.parse(snapshot.observed_at) + seconds * 1000).toISOString() : undefined;
}

export type DeliveryPorts = Uses<'locate'>;

/** Refuses a document that is unusable, or that is not what its declared source gave. */
export async function deliveredDocument(
  { locate }: DeliveryPorts,
  policy: Policy,
  resolved: Resolved,
): Promise<PolicyDocument> {
  const { provenance, content_hash } = resolved.snapshot;
  const actual = provenance?.url ?? provenance?.path;
  const declared = policy.source ? undefined : locate(policy.name);
  if (declared && actual !== declared) {
    throw new Failure(
      'registration_differs',
      `Policy "${policy.name}" should come from ${declared}, but readproofd reads it from ${actual}. ${moveNamespace}`,
    );
  }
  // Our source route's ETag is the hash of what was published.
  if (declared && provenance?.etag && !provenance.etag.includes(shortHash(content_hash))) {
    throw new Failure(
      'readproof_mismatch',
      `Policy "${policy.name}" was changed on its way to readproofd. Check any proxy between it and this API.`,
    );
  }
  try {
    return await checkedDocument(policy.uri, content_hash, resolved.content);
  } catch (error) {
    const until = cachedUntil(resolved);
    if (!until || !isFailure(error, 'policy_unusable')) throw error;
    throw new Failure('policy_unusable', `${error.message} readproofd keeps this copy until ${until}.`);
  }
}

export type CurrentPorts = DeliveryPorts & Uses<'readproof'>;

/** What an ask would mount now. */
export async function currentDocument(ports: CurrentPorts, policy: Policy): Promise<PolicyDocument> {
  return deliveredDocument(ports, policy, await ports.readproof.resolve(mountUri(policy)));
}
