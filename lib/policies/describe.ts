import pMap from 'p-map';
import { hashOf } from '../core/bytes.ts';
import { policyText } from '../core/document.ts';
import { Failure, orFailure } from '../core/failure.ts';
import type { Uses } from '../core/ports.ts';
import type { Page } from '../shapes/names.ts';
import type { PolicyDetail, PolicyView } from '../shapes/policies.ts';
import type { Policy } from '../shapes/policy-set.ts';
import { slicePage, type Window } from '../store/listing.ts';
import { type CurrentPorts, currentDocument } from './documents.ts';
import { findPolicy } from './policy-set.ts';

type DescribePorts = CurrentPorts & Uses<'set' | 'shelf'>;

async function viewOf(ports: CurrentPorts, policy: Policy): Promise<PolicyView> {
  const { file, source, ...declared } = policy;
  const current = await orFailure(currentDocument(ports, policy));
  const state =
    current instanceof Failure
      ? { content_hash: null, problem: current.message }
      : { content_hash: current.content_hash };
  return { ...declared, source: source?.kind ?? 'hosted', ...state };
}

export async function listPolicies(ports: DescribePorts, window: Window): Promise<Page<PolicyView>> {
  const { items, next } = slicePage(ports.set.policies, window);
  return { items: await pMap(items, (policy) => viewOf(ports, policy), { concurrency: 16 }), next };
}

/** With its newest text: what an edit should start from, even where answers still use an older one. */
export async function describePolicy(ports: DescribePorts, name: string): Promise<PolicyDetail> {
  const policy = findPolicy(ports.set, name);
  const readNewest = async (): Promise<Pick<PolicyDetail, 'content' | 'newest_hash'> | undefined> => {
    const bytes = policy.source
      ? (await ports.readproof.resolve(policy.uri)).content
      : await ports.shelf.read(name);
    return bytes && { content: policyText(name, bytes), newest_hash: await hashOf(bytes) };
  };
  const [view, newest] = await Promise.all([viewOf(ports, policy), orFailure(readNewest())]);
  return {
    ...view,
    ...(!newest || newest instanceof Failure ? { content: null, newest_hash: null } : newest),
  };
}
