import type { JSX } from 'preact';
import { shortHash } from '../core/bytes.ts';
import type { PolicyDetail, Published, Version } from '../shapes/policies.ts';
import { href } from './address.ts';
import { Confirm } from './confirm.tsx';
import { useLoad } from './loading.ts';
import { Await, Badge, Card, Hash, Pager, When } from './parts.tsx';
import { useSession } from './session.ts';

interface Props {
  policy: PolicyDetail;
  changed(result: Published): void;
}

/** Only a policy that is mounted by tag follows a promotion, so no other offers one. */
function Promote({ policy, version, changed }: Props & { version: Version }): JSX.Element | null {
  const { api, can } = useSession();
  const { snapshot_id, content_hash, mounted } = version;
  if (!can('admin') || !policy.tag || mounted || !snapshot_id) return null;
  const label = content_hash === policy.newest_hash ? 'Promote' : 'Roll back';
  return (
    <Confirm
      label={label}
      question="Answer from this version?"
      act={() => api.call('promote', { name: policy.name, snapshot_id }).then(changed)}
    >
      From now on, every answer is given version <Hash hash={content_hash} /> of {policy.name}.
    </Confirm>
  );
}

export function PolicyTimeline({
  policy,
  cursor,
  changed,
}: Props & { cursor: string | undefined }): JSX.Element {
  const { api } = useSession();
  const { name } = policy;
  const loaded = useLoad(() => api.call('history', { name, cursor }), [name, cursor, policy.content_hash]);
  return (
    <Card title="Timeline">
      <Await loaded={loaded}>
        {({ items, next }) => (
          <>
            {items.length === 0 && <p class="quiet">No version has been read yet.</p>}
            <ol class="timeline">
              {items.map((version) => (
                <li key={version.content_hash} class={version.mounted ? 'done' : undefined}>
                  <div class="row">
                    <strong>
                      <Hash hash={version.content_hash} />
                    </strong>
                    {version.mounted && <Badge tone="good">in use</Badge>}
                    {version.tags.map((tag) => (
                      <Badge tone="plain">@{tag}</Badge>
                    ))}
                  </div>
                  <ul>
                    {version.events.toReversed().map(({ kind, by, at, confirmed }) => (
                      <li class={kind}>
                        {kind} by {by}, <When at={at} />
                        {!confirmed && ' (unconfirmed)'}
                      </li>
                    ))}
                    <li>
                      first seen <When at={version.observed_at} />
                    </li>
                  </ul>
                  <div class="row">
                    <Promote policy={policy} version={version} changed={changed} />
                    {version.snapshot_id && (
                      <a
                        href={href(['policies', name, 'recall'], {
                          version: shortHash(version.content_hash),
                        })}
                      >
                        Its answers
                      </a>
                    )}
                  </div>
                </li>
              ))}
            </ol>
            <Pager
              first={!!cursor && href(['policies', name])}
              next={!!next && href(['policies', name], { cursor: next })}
            />
          </>
        )}
      </Await>
    </Card>
  );
}
