import type { JSX } from 'preact';
import { type Address, href } from './address.ts';
import { answerHref, Exchange, ReviewButtons } from './answer-parts.tsx';
import { useLoad } from './loading.ts';
import { Await, Card, Empty, Pager, Title, When } from './parts.tsx';
import { useSession } from './session.ts';

export function QueuePage({ query: { cursor } }: Address): JSX.Element {
  const { api } = useSession();
  const loaded = useLoad(() => api.call('list', { status: 'held', cursor }), [cursor]);
  return (
    <>
      <Title
        text="Held answers"
        lead="Each states something that the policies do not support. None has been released."
      />
      <Await loaded={loaded}>
        {({ items, next }) => (
          <>
            {items.length === 0 && <Empty title="Nothing is waiting for review" />}
            {items.map((view) => (
              <Card
                key={view.answer_id}
                title={<a href={answerHref(view)}>Ticket {view.ticket}</a>}
                aside={
                  <span class="quiet">
                    <When at={view.at} />
                  </span>
                }
              >
                <Exchange view={view} />
                <ReviewButtons view={view} done={loaded.reload} />
              </Card>
            ))}
            <Pager first={!!cursor && href(['held'])} next={!!next && href(['held'], { cursor: next })} />
          </>
        )}
      </Await>
    </>
  );
}
