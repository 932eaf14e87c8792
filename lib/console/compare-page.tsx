import type { JSX } from 'preact';
import { policyName } from '../core/document.ts';
import { type Cause, type Diff, fromBundleWording } from '../shapes/answers.ts';
import { type Address, go } from './address.ts';
import { answerHref, Exchange, StatusBadge } from './answer-parts.tsx';
import { submitted } from './browser.ts';
import { useLoad } from './loading.ts';
import { Await, Badge, Card, Empty, Field, Notice, Title, When } from './parts.tsx';
import { useSession } from './session.ts';
import { sidesOf, WordDiff } from './word-diff.tsx';

const causeWording: Record<Cause, string> = {
  policy: 'The policy changed.',
  question: 'The questions differ.',
  model: 'The model changed.',
  prompt: 'The prompt changed.',
  sampling: 'Every input was the same: the model chose other words.',
};

function Comparison({ a, b, causes, unknown, entries, read_from }: Diff): JSX.Element {
  const same = entries.filter(({ status }) => status === 'unchanged').map(({ uri }) => policyName(uri));
  return (
    <>
      <Notice tone={causes.length ? 'warn' : 'plain'}>
        <span>
          <strong>
            {causes.map((cause) => causeWording[cause]).join(' ') || 'No difference was found.'}
          </strong>
          {unknown.length > 0 && ` Could not be compared: ${unknown.join(', ')}.`}{' '}
          {read_from === 'sealed_bundle' && fromBundleWording}
        </span>
      </Notice>
      <div class="columns level">
        {[a, b].map((view) => (
          <Card title={<a href={answerHref(view)}>Ticket {view.ticket}</a>} aside={<StatusBadge {...view} />}>
            <Exchange view={view} />
            <p class="quiet">
              {view.model}, <When at={view.at} />
            </p>
          </Card>
        ))}
      </div>
      {entries
        .filter(({ status }) => status !== 'unchanged')
        .map(({ uri, status, unified_diff }) => (
          <Card title={`Policy: ${policyName(uri)}`} aside={<Badge tone="warn">{status}</Badge>}>
            {unified_diff && <WordDiff {...sidesOf(unified_diff)} />}
            {status === 'changed' && !unified_diff && (
              <p class="quiet">The change is too large to show. Open each answer.</p>
            )}
          </Card>
        ))}
      {same.length > 0 && <p class="quiet">The same for both: {same.join(', ')}.</p>}
    </>
  );
}

export function ComparePage({ query: { a, b } }: Address): JSX.Element {
  const { api } = useSession();
  const loaded = useLoad(async () => (a && b ? api.call('diff', { a, b }) : null), [a, b]);
  return (
    <>
      <Title text="Compare" lead="Why two answers differ." />
      <form class="filters" key={`${a} ${b}`} onSubmit={submitted((fields) => go(['compare'], fields))}>
        <Field label="First ticket">
          <input name="a" required defaultValue={a} />
        </Field>
        <Field label="Second ticket">
          <input name="b" required defaultValue={b} />
        </Field>
        <button type="submit">Compare</button>
      </form>
      <Await loaded={loaded}>
        {(diff) => (diff ? <Comparison {...diff} /> : <Empty title="Enter two ticket ids" />)}
      </Await>
    </>
  );
}
