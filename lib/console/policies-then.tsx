// The policy text that an answer was given, and what has become of it.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { shortHash } from '../core/bytes.ts';
import { policyName } from '../core/document.ts';
import { type AnswerView, fromBundleWording, type ReplayEntry, recordWording } from '../shapes/answers.ts';
import { refOf } from '../shapes/record.ts';
import { href } from './address.ts';
import { useLoad } from './loading.ts';
import { Await, Badge, Card, Hash, Marked, Notice } from './parts.tsx';
import { useSession } from './session.ts';
import { WordDiff } from './word-diff.tsx';

function LiveBadge({ match, live }: ReplayEntry): JSX.Element {
  if (!match) return <Badge tone="bad">does not match</Badge>;
  if (live === 'changed') return <Badge tone="warn">changed since</Badge>;
  if (live === 'unchanged') return <Badge tone="good">unchanged</Badge>;
  return <Badge tone="plain">{live === 'cached' ? 'cached, not re-read' : 'source unreachable'}</Badge>;
}

function Since({ entry }: { entry: ReplayEntry }): JSX.Element {
  const { api } = useSession();
  const name = policyName(entry.uri);
  const loaded = useLoad(() => api.call('policy', { name }), [name]);
  return (
    <>
      <h3>What has changed since</h3>
      <Await loaded={loaded}>
        {({ content }) =>
          content ? (
            <WordDiff before={entry.content} after={content} />
          ) : (
            <p class="quiet">Its present text cannot be read.</p>
          )
        }
      </Await>
      <a href={href(['policies', name, 'recall'], { version: shortHash(entry.recorded_hash) })}>
        Who else was answered from this version?
      </a>
    </>
  );
}

function Document({ entry }: { entry: ReplayEntry }): JSX.Element {
  const [open, setOpen] = useState(entry.cited.length > 0 || !entry.match);
  return (
    <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <strong>{policyName(entry.uri)}</strong>
        <Hash hash={entry.recorded_hash} />
        <LiveBadge {...entry} />
      </summary>
      {open && (
        <div class="stack">
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so a keyboard must reach it */}
          <div class="document scrolls" tabIndex={0} ref={showFirstMark}>
            <Marked text={entry.content.trimEnd()} spans={entry.cited} tone="good" />
          </div>
          {entry.live === 'changed' && <Since entry={entry} />}
        </div>
      )}
    </details>
  );
}

function showFirstMark(box: HTMLElement | null): void {
  requestAnimationFrame(() => box?.scrollTo(0, (box.querySelector('mark')?.offsetTop ?? 0) - 80));
}

export function PoliciesThen({ view }: { view: AnswerView }): JSX.Element {
  const { api } = useSession();
  const loaded = useLoad(
    () => api.call('replay', { ticket: refOf(view) }),
    [refOf(view), view.status, !!view.evidence.sealed_at],
  );
  return (
    <Card title="What the model was given">
      <Await loaded={loaded}>
        {({ verified, record, read_from, entries }) => (
          <>
            <Notice tone={verified ? 'good' : 'bad'}>
              <span>
                <strong>{verified ? 'Replay verified.' : 'Replay failed.'}</strong> {recordWording[record]}{' '}
                {read_from === 'sealed_bundle' && fromBundleWording}
              </span>
            </Notice>
            <p class="quiet">
              {view.citations.length
                ? 'The passages that support the answer are highlighted.'
                : 'The answer cites no passage.'}
            </p>
            <div>
              {entries.map((entry) => (
                <Document key={entry.position} entry={entry} />
              ))}
            </div>
          </>
        )}
      </Await>
    </Card>
  );
}
