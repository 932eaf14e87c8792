import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { firstQuestion } from '../core/sample.ts';
import type { AnswerView } from '../shapes/answers.ts';
import { type Address, go } from './address.ts';
import { answerHref, Exchange, StatusBadge } from './answer-parts.tsx';
import { submitted } from './browser.ts';
import { useAction } from './loading.ts';
import { Badge, Card, Field, Problem, Title } from './parts.tsx';
import { useSession } from './session.ts';

export function AskPage({ query }: Address): JSX.Element {
  const { api, can } = useSession();
  const { busy, error, run } = useAction();
  const [draft, setDraft] = useState('');
  const [view, setView] = useState<AnswerView>();
  const ask = ({ ticket = '', question = '' }: Record<string, string>): void =>
    run(async () => {
      setDraft('');
      setView(undefined);
      setView(await api.ask(ticket, question, { onDraft: (text) => setDraft((before) => before + text) }));
    });
  return (
    <>
      <Title text="Ask a question" lead="The answer is recorded and sealed like any other." />
      <div class="columns">
        <div class="stack">
          <Card>
            <form class="stack" onSubmit={submitted(ask)}>
              <Field label="Ticket id (permanent, so no personal data)">
                <input name="ticket" required maxLength={64} defaultValue={query.ticket} />
              </Field>
              <Field label="Question">
                <textarea
                  name="question"
                  required
                  rows={5}
                  dir="auto"
                  defaultValue={query.example && firstQuestion}
                />
              </Field>
              <div class="row">
                <button type="submit" class="primary" disabled={busy}>
                  Ask
                </button>
              </div>
            </form>
          </Card>
          {!can('audit') && (
            <form class="filters" onSubmit={submitted(({ id = '' }) => go(['tickets', id]))}>
              <Field label="A ticket that you asked before">
                <input name="id" required />
              </Field>
              <button type="submit">Find</button>
            </form>
          )}
        </div>
        <div class="stack" aria-live="polite" aria-busy={busy}>
          <Problem error={error} />
          {busy && (
            <Card title="Answer" aside={<Badge tone="plain">not checked yet</Badge>}>
              {draft ? (
                <div class="text streaming" dir="auto">
                  {draft}
                </div>
              ) : (
                <p class="loading">Reading the policies…</p>
              )}
            </Card>
          )}
          {!busy && view && (
            <Card title="Answer" aside={<StatusBadge {...view} />}>
              <Exchange view={view} />
              <a href={answerHref(view)}>Open the record</a>
            </Card>
          )}
        </div>
      </div>
    </>
  );
}
