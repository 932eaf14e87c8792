import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Published } from '../shapes/policies.ts';
import { type Address, href } from './address.ts';
import { useLoad } from './loading.ts';
import { Await, Card, Hash, Notice, Title } from './parts.tsx';
import { whenEditsApply } from './policies-page.tsx';
import { PolicyEditor } from './policy-editor.tsx';
import { PolicyRecall } from './policy-recall.tsx';
import { PolicyTimeline } from './policy-timeline.tsx';
import { useSession } from './session.ts';

export function PolicyPage({ name, path: [, , tab = ''], query }: Address & { name: string }): JSX.Element {
  const { api, can } = useSession();
  const loaded = useLoad(() => api.call('policy', { name }), [name]);
  const [change, setChange] = useState<Published>();
  const changed = (result: Published): void => {
    setChange(result);
    loaded.reload();
  };
  const tabs = { '': 'Versions', ...(can('admin') && { edit: 'Edit' }), recall: 'Recall' };
  return (
    <>
      <Title text={`Policy: ${name}`} lead={loaded.value && whenEditsApply(loaded.value)} />
      <nav class="tabs ruled" aria-label="Policy">
        {Object.entries(tabs).map(([id, label]) => (
          <a href={href(['policies', name, id])} aria-current={id === tab ? 'page' : undefined}>
            {label}
          </a>
        ))}
      </nav>
      {change && (
        <Notice tone="good">
          <span>
            Version <Hash hash={change.content_hash} />. {change.effect}
          </span>
        </Notice>
      )}
      {loaded.value?.problem && <Notice tone="bad">{loaded.value.problem}</Notice>}
      <Await loaded={loaded}>
        {(policy) => {
          if (tab === 'recall') return <PolicyRecall name={name} query={query} />;
          if (tab === 'edit' && can('admin'))
            return <PolicyEditor policy={policy} preview={query.preview} changed={changed} />;
          return (
            <div class="columns">
              <PolicyTimeline policy={policy} cursor={query.cursor} changed={changed} />
              <Card title="Newest text" aside={policy.newest_hash && <Hash hash={policy.newest_hash} />}>
                <div class="text document" dir="auto">
                  {policy.content?.trimEnd() ?? 'It cannot be read.'}
                </div>
              </Card>
            </div>
          );
        }}
      </Await>
    </>
  );
}
