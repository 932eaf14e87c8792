import type { JSX } from 'preact';
import { limits } from '../core/limits.ts';
import type { Outcome } from '../shapes/policies.ts';
import { answerHref, HoldReasons, StatusBadge } from './answer-parts.tsx';
import { useLoad } from './loading.ts';
import { Await, Card, Marked, Notice } from './parts.tsx';
import { useSession } from './session.ts';

const Side = ({ label, outcome }: { label: string; outcome: Outcome }): JSX.Element => (
  <div class="stack">
    <div class="row">
      <h3>{label}</h3>
      <StatusBadge status={outcome.status} />
      <strong>{outcome.figures.join(', ')}</strong>
    </div>
    <Marked text={outcome.text} spans={outcome.hold_reasons} tone="warn" />
    <HoldReasons reasons={outcome.hold_reasons} />
  </div>
);

export function PreviewResults({ id }: { id: string }): JSX.Element {
  const { api } = useSession();
  const loaded = useLoad(
    () => api.call('preview', { id, limit: limits.pageItems }),
    [id],
    ({ status }) => status === 'running' && 500,
  );
  return (
    <Await loaded={loaded}>
      {({ status, total, done, changed, detail, items }) => (
        <>
          <Card title="Preview" aside={<span class="quiet">Nothing live has changed</span>}>
            <progress aria-label="Questions tried" max={total || 1} value={total ? done : 1} />
            <p role="status">
              {status === 'running'
                ? `Tried ${done} of ${total} questions…`
                : `${changed} of ${done} questions would have another outcome.`}
            </p>
            {detail && <Notice tone={status === 'failed' ? 'bad' : 'plain'}>{detail}</Notice>}
          </Card>
          {items.map((change) => (
            <Card
              title={<a href={answerHref(change)}>Ticket {change.ticket}</a>}
              aside={<span class="quiet">differs in {change.differs.join(', ')}</span>}
            >
              <blockquote class="text" dir="auto">
                {change.question}
              </blockquote>
              <div class="columns">
                <Side label="Now" outcome={change.current} />
                <Side label="With the draft" outcome={change.draft} />
              </div>
            </Card>
          ))}
        </>
      )}
    </Await>
  );
}
