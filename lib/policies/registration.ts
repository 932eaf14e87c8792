import type { Uses } from '../core/ports.ts';
import type { Policy } from '../shapes/policy-set.ts';
import type { Registration } from '../shapes/readproof.ts';

export async function declaredRegistration({ shelf }: Uses<'shelf'>, policy: Policy): Promise<Registration> {
  return {
    uri: policy.uri,
    source: policy.source ?? (await shelf.source(policy.name)),
    policy: { strategy: policy.freshness, max_age_seconds: policy.max_age_seconds },
  };
}

/** Two registrations agree if this does. It leaves out header values, which are secret and come back masked. */
export function describeRegistration({ source: { filesystem, http, github }, policy }: Registration): string {
  const headers = Object.keys(http?.headers ?? {}).map((name) => `${name.toLowerCase()} header`);
  const where = filesystem?.path ?? http?.url ?? `github:${github?.owner}/${github?.repo}/${github?.path}`;
  const age = policy.max_age_seconds ? [`max age ${policy.max_age_seconds}s`] : [];
  const ref = github?.ref ? `@${github.ref}` : '';
  return `${where}${ref} (${[policy.strategy, ...age, ...headers.sort()].join(', ')})`;
}
