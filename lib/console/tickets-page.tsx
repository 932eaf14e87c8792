import type { JSX } from 'preact';
import { firstQuestion } from '../core/sample.ts';
import type { AnswerView } from '../shapes/answers.ts';
import { Status } from '../shapes/record.ts';
import { type Address, go, href } from './address.ts';
import { answerHref, StatusBadge } from './answer-parts.tsx';
import { submitted } from './browser.ts';
import { useLoad } from './loading.ts';
import { Await, DateRange, Empty, Field, Pager, Title, When } from './parts.tsx';
import { useSession } from './session.ts';

function Answers({ items }: { items: AnswerView[] }): JSX.Element {
  return (
    <table class="card listing">
      <thead>
        <tr>
          <th>Ticket</th>
          <th>Question</th>
          <th>Status</th>
          <th>Evidence</th>
          <th>When</th>
        </tr>
      </thead>
      <tbody>
        {items.map((view) => (
          <tr key={view.answer_id}>
            <td>
              <a href={answerHref(view)}>{view.ticket}</a>
            </td>
            <td class="wide">
              <span class="clamp" dir="auto">
                {view.question?.slice(0, 300) ?? <span class="quiet">Erased</span>}
              </span>
            </td>
            <td>
              <StatusBadge {...view} />
            </td>
            <td class="quiet">{view.evidence.state}</td>
            <td class="quiet">
              <When at={view.at} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function TicketsPage({ query }: Address): JSX.Element {
  const { api, can } = useSession();
  const { ticket, from, to, cursor } = query;
  const filter = { ticket, status: Status.safeParse(query.status).data, from, to };
  const loaded = useLoad(() => api.call('list', { ...filter, cursor }), [query]);
  const nothing = Object.values(query).some(Boolean) ? (
    <Empty title="No answers match">
      <a href={href(['tickets'])}>Show all answers</a>
    </Empty>
  ) : (
    <Empty title="No answers yet">
      <p class="quiet">
        {can('ask') ? `Try a first question: “${firstQuestion}”` : 'They appear here as they are given.'}
      </p>
      {can('ask') && (
        <a class="button primary" href={href(['ask'], { ticket: '1001', example: '1' })}>
          Ask it
        </a>
      )}
    </Empty>
  );
  return (
    <>
      <Title text="Tickets" lead="Every answer, newest first.">
        {can('ask') && (
          <a class="button primary" href={href(['ask'])}>
            Ask a question
          </a>
        )}
      </Title>
      <form
        class="filters"
        key={JSON.stringify(filter)}
        onSubmit={submitted((fields) => go(['tickets'], fields))}
      >
        <Field label="Ticket id">
          <input name="ticket" type="search" defaultValue={ticket} />
        </Field>
        <Field label="Status">
          <select name="status">
            <option value="">any</option>
            {Status.options.map((status) => (
              <option selected={status === filter.status}>{status}</option>
            ))}
          </select>
        </Field>
        <DateRange from={from} to={to} />
        <button type="submit">Find</button>
      </form>
      <Await loaded={loaded}>
        {({ items, next }) => (
          <>
            {items.length ? <Answers items={items} /> : nothing}
            <Pager
              first={!!cursor && href(['tickets'], filter)}
              next={!!next && href(['tickets'], { ...filter, cursor: next })}
            />
          </>
        )}
      </Await>
    </>
  );
}
