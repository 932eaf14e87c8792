import pMap from 'p-map';
import { checkTotalSize, policyText } from '../core/document.ts';
import { Failure, orFailure } from '../core/failure.ts';
import type { Uses } from '../core/ports.ts';
import type { Policy } from '../shapes/policy-set.ts';
import { type CurrentPorts, currentDocument } from './documents.ts';

export type AdmitPorts = CurrentPorts & Uses<'set'>;

/** Refuses text for a policy that an ask would refuse. A broken neighbour does not stand in its way. */
export async function admit(ports: AdmitPorts, policy: Policy, bytes: Uint8Array): Promise<void> {
  policyText(policy.name, bytes);
  const others = await pMap(
    ports.set.policies.filter((other) => other !== policy),
    (other) => orFailure(currentDocument(ports, other)),
    { concurrency: 16 },
  );
  checkTotalSize(
    others.reduce((sum, other) => sum + (other instanceof Failure ? 0 : other.bytes.length), bytes.length),
  );
}
