// What is wrong with a policy, or worth knowing about it. `setup` and `doctor` report the same findings.
import { shortHash } from '../core/bytes.ts';
import { Failure, orFailure } from '../core/failure.ts';
import type { Uses } from '../core/ports.ts';
import type { Check } from '../shapes/policies.ts';
import type { Policy } from '../shapes/policy-set.ts';
import { type CurrentPorts, cachedUntil, currentDocument, deliveredDocument } from './documents.ts';
import { moveNamespace } from './policy-set.ts';
import { declaredRegistration, describeRegistration } from './registration.ts';

export type InspectPorts = CurrentPorts & Uses<'shelf'>;

const shellWord = (text: string): string =>
  /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

function mendFor(policy: Policy, { code }: Failure): string {
  if (code === 'not_set_up')
    return policy.tag ? `Run \`setup\`, or \`promote ${policy.name}\`.` : 'Run `setup`.';
  if (code === 'policy_unusable') return `Mend the document: \`publish ${policy.name} <file>\`.`;
  if (code !== 'policy_source_unavailable') return 'Check readproofd and its log.';
  return policy.source
    ? 'Check that the source answers 200 to readproofd.'
    : `Check that the document exists and that readproofd can reach it. After removing or renaming a policy, mend policies.json if there is one, and restart (or deploy). If its credential was rotated: ${moveNamespace}`;
}

async function findings(ports: InspectPorts, policy: Policy): Promise<Omit<Check, 'name'>[]> {
  const resource = await ports.readproof.resource(policy.uri);
  if (!resource) return [{ state: 'failed', detail: 'It is not registered.', mend: 'Run `setup`.' }];
  const declared = describeRegistration(await declaredRegistration(ports, policy));
  const registered = describeRegistration(resource);
  if (declared !== registered) {
    return [
      {
        state: 'failed',
        detail: `Declared as ${declared}, but registered as ${registered}.`,
        mend: moveNamespace,
      },
    ];
  }

  const newest = await ports.readproof.resolve(policy.uri);
  const mounted = await (policy.tag
    ? currentDocument(ports, policy)
    : deliveredDocument(ports, policy, newest));
  const cached = newest.freshness.status === 'use_current';
  const reading = cached
    ? `the source was not read: its copy is kept until ${cachedUntil(newest)}`
    : 'the source answers';
  const found: Omit<Check, 'name'>[] = [
    { state: 'ok', detail: `Mounts ${shortHash(mounted.content_hash)}; ${reading}.` },
  ];
  if (newest.snapshot.content_hash !== mounted.content_hash) {
    const detail = `The source is at ${shortHash(newest.snapshot.content_hash)}, which answers do not use yet.`;
    found.push({ state: 'note', detail, mend: `ticketproof promote ${policy.name}` });
  }
  const file = policy.source ? undefined : await ports.shelf.folderDiffers(policy.name);
  if (file) {
    const mend = `ticketproof publish ${policy.name} ${shellWord(file)}`;
    found.push({ state: 'note', detail: 'The policy folder differs from what is published.', mend });
  }
  return found;
}

export const failedCheck = (policy: Policy, failure: Failure): Check => ({
  name: `policy ${policy.name}`,
  state: 'failed',
  detail: failure.message,
  mend: mendFor(policy, failure),
});

export async function inspectPolicy(ports: InspectPorts, policy: Policy): Promise<Check[]> {
  const result = await orFailure(findings(ports, policy));
  if (result instanceof Failure) return [failedCheck(policy, result)];
  return result.map((finding) => ({ name: `policy ${policy.name}`, ...finding }));
}

export const allWell = (checks: Check[]): boolean => checks.every(({ state }) => state !== 'failed');
