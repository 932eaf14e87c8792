import type { JSX } from 'preact';
import { limits } from '../core/limits.ts';
import { recallCsv } from '../impact/recall-csv.ts';
import type { Recalled } from '../shapes/policies.ts';
import { type Address, go, href } from './address.ts';
import { answerHref, StatusBadge } from './answer-parts.tsx';
import { download, submitted } from './browser.ts';
import { useAction, useLoad } from './loading.ts';
import { Await, Badge, Card, DateRange, Empty, Field, Hash, Pager, Problem, When } from './parts.tsx';
import { useSession } from './session.ts';
import { WordDiff } from './word-diff.tsx';

const Answer = ({ item }: { item: Recalled }): JSX.Element => (
  <Card
    title={<a href={answerHref(item)}>Ticket {item.ticket}</a>}
    aside={
      item.affected ? (
        <Badge tone="warn">cited passage changed</Badge>
      ) : (
        <Badge tone="plain">no cited passage changed</Badge>
      )
    }
  >
    {item.question && (
      <blockquote class="text" dir="auto">
        {item.question}
      </blockquote>
    )}
    {item.changes.map(({ before, after }) => (
      <WordDiff before={before} after={after ?? ''} />
    ))}
    <div class="row quiet">
      <StatusBadge status={item.status} /> <When at={item.at} />{' '}
      <span>
        from version <Hash hash={item.content_hash} />
      </span>
    </div>
  </Card>
);

export function PolicyRecall({ name, query }: { name: string; query: Address['query'] }): JSX.Element {
  const { api } = useSession();
  const { version, from, to, cursor } = query;
  const filter = { version, from, to };
  const path = ['policies', name, 'recall'];
  const loaded = useLoad(() => api.call('recall', { name, ...filter, cursor }), [name, query]);
  const { busy, error, run } = useAction();
  const saveCsv = async (): Promise<void> => {
    const parts: string[] = [];
    for await (const { items } of api.pages('recall', { name, ...filter, limit: limits.pageItems })) {
      parts.push(recallCsv(items, parts.length === 0));
    }
    download(`recall-${name}.csv`, parts);
  };
  return (
    <>
      <form class="filters" key={JSON.stringify(filter)} onSubmit={submitted((fields) => go(path, fields))}>
        <Field label="Version">
          <input name="version" placeholder="All but the one in use" defaultValue={version} />
        </Field>
        <DateRange from={from} to={to} />
        <button type="submit">Find</button>
        <button type="button" disabled={busy} onClick={() => run(saveCsv)}>
          Download CSV
        </button>
      </form>
      <Problem error={error} />
      <Await loaded={loaded}>
        {({ items, next }) => (
          <>
            {items.length === 0 && (
              <Empty title={next ? 'None so far, but there are older versions' : 'No answers to recall'} />
            )}
            {items.map((item) => (
              <Answer key={item.answer_id} item={item} />
            ))}
            <Pager
              first={!!cursor && href(path, filter)}
              next={!!next && href(path, { ...filter, cursor: next })}
            />
          </>
        )}
      </Await>
    </>
  );
}
