import type { JSX } from 'preact';
import type { Shown } from '../shapes/answers.ts';
import { refOf } from '../shapes/record.ts';
import { href } from './address.ts';
import { answerHref, Exchange, ReviewButtons, StatusBadge } from './answer-parts.tsx';
import { Confirm } from './confirm.tsx';
import { EvidenceCard } from './evidence-card.tsx';
import { useLoad } from './loading.ts';
import { Await, Card, Title, When } from './parts.tsx';
import { PoliciesThen } from './policies-then.tsx';
import { useSession } from './session.ts';

function Details({ view }: { view: Shown }): JSX.Element {
  const { model, asked_by, review, erased, imported_at } = view;
  return (
    <dl class="details">
      {model && (
        <>
          <dt>Model</dt>
          <dd>{model}</dd>
        </>
      )}
      {!imported_at && (
        <>
          <dt>Asked by</dt>
          <dd>{asked_by}</dd>
        </>
      )}
      {imported_at && (
        <>
          <dt>Imported</dt>
          <dd>
            by {asked_by}, <When at={imported_at} />
          </dd>
        </>
      )}
      {review && (
        <>
          <dt>Review</dt>
          <dd>
            {review.decision} by {review.by}, <When at={review.at} />
          </dd>
        </>
      )}
      {erased && (
        <>
          <dt>Erased</dt>
          <dd>
            by {erased.by}, <When at={erased.at} />
          </dd>
        </>
      )}
      <dt>Answer id</dt>
      <dd>
        <code>{view.answer_id}</code>
      </dd>
    </dl>
  );
}

function OtherAnswers({ view }: { view: Shown }): JSX.Element | null {
  const { api } = useSession();
  const { ticket } = view;
  const { value } = useLoad(() => api.call('list', { ticket, limit: 10 }), [ticket, view.status]);
  const others = value?.items.filter(({ answer_id }) => answer_id !== view.answer_id);
  if (!others?.length) return null;
  return (
    <Card
      title="Other answers on this ticket"
      aside={value?.next && <a href={href(['tickets'], { ticket })}>All</a>}
    >
      <ul class="rows">
        {others.map((other) => (
          <li key={other.answer_id}>
            <a href={answerHref(other)}>
              <When at={other.at} />
            </a>
            <StatusBadge {...other} />
            {other.manifest_id && view.manifest_id && (
              <a href={href(['compare'], { a: refOf(other), b: refOf(view) })}>Compare</a>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}

const isMoving = ({ status, evidence }: Shown): boolean =>
  status === 'pending' || ['owed', 'sealed'].includes(evidence.state);

export function AnswerPage({ id }: { id: string }): JSX.Element {
  const { api, can } = useSession();
  const loaded = useLoad(
    () => api.call('show', { ticket: id }),
    [id],
    (shown) => isMoving(shown) && 1500,
  );
  const view = loaded.value;
  return (
    <>
      <Title text={`Ticket ${id.replace(/@.*/, '')}`} lead={view && <When at={view.at} />}>
        {view?.manifest_id && can('audit') && (
          <a class="button" href={href(['compare'], { a: refOf(view) })}>
            Compare with…
          </a>
        )}
        {view && !view.erased && can('admin') && (
          <Confirm
            label="Erase"
            style="danger"
            question={`Erase ticket ${view.ticket}?`}
            act={() => api.call('erase', { ticket: view.ticket }).then(loaded.reload)}
          >
            Every question and answer on this ticket is removed, for good. Its id, its receipts and the policy
            text remain.
          </Confirm>
        )}
      </Title>
      <Await loaded={loaded}>
        {(shown) => (
          <div class="columns">
            <div class="stack">
              <Card title="What was said" aside={<StatusBadge {...shown} />}>
                <Exchange view={shown} />
                <ReviewButtons view={shown} done={loaded.reload} />
                <Details view={shown} />
              </Card>
              {shown.manifest_id && <EvidenceCard view={shown} />}
              {can('audit') && <OtherAnswers view={shown} />}
            </div>
            {shown.manifest_id && can('audit') && <PoliciesThen view={shown} />}
          </div>
        )}
      </Await>
    </>
  );
}
