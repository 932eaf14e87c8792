import type { JSX } from 'preact';
import type { PolicyView } from '../shapes/policies.ts';
import { href } from './address.ts';
import { useLoad } from './loading.ts';
import { Await, Badge, Hash, Title } from './parts.tsx';
import { useSession } from './session.ts';

export function whenEditsApply({ tag, max_age_seconds }: PolicyView): string {
  if (tag) return 'An edit is used once it is promoted.';
  return max_age_seconds
    ? `An edit is used within ${Math.ceil(max_age_seconds / 60)} min.`
    : 'An edit is used by the next answer.';
}

export function PoliciesPage(): JSX.Element {
  const { api } = useSession();
  const loaded = useLoad(() => api.call('policies', {}), []);
  return (
    <>
      <Title text="Policies" lead="Every answer is given all of these, in this order." />
      <Await loaded={loaded}>
        {({ items }) => (
          <table class="card listing">
            <thead>
              <tr>
                <th>Policy</th>
                <th>Edits</th>
                <th>Document</th>
                <th>Version in use</th>
              </tr>
            </thead>
            <tbody>
              {items.map((policy) => (
                <tr key={policy.name}>
                  <td>
                    <a href={href(['policies', policy.name])}>{policy.name}</a>{' '}
                    {policy.role && <Badge tone="plain">house style</Badge>}
                  </td>
                  <td class="wide">{policy.problem ?? whenEditsApply(policy)}</td>
                  <td class="quiet">
                    {policy.source === 'hosted' ? 'hosted here' : `at its ${policy.source} source`}
                  </td>
                  <td>
                    {policy.content_hash ? (
                      <Hash hash={policy.content_hash} />
                    ) : (
                      <Badge tone="bad">unusable</Badge>
                    )}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Await>
    </>
  );
}
