// The small pieces that every view uses.
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { shortHash } from '../core/bytes.ts';
import type { Span } from '../core/document.ts';
import type { Loaded } from './loading.ts';

export type Tone = 'good' | 'warn' | 'bad' | 'plain';

interface Parent {
  children?: ComponentChildren;
}

/** Takes the focus, so that a keyboard or a screen reader starts each view at its top. */
export function Title({
  children,
  lead,
  text,
}: Parent & { text: string; lead?: ComponentChildren }): JSX.Element {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    document.title = `${text} · Ticketproof`;
    heading.current?.focus();
  }, [text]);
  return (
    <div class="title">
      <div>
        <h1 ref={heading} tabIndex={-1}>
          {text}
        </h1>
        {lead && <p class="quiet">{lead}</p>}
      </div>
      {children && <div class="row">{children}</div>}
    </div>
  );
}

export function Card({
  title,
  aside,
  children,
}: Parent & { title?: ComponentChildren; aside?: ComponentChildren }): JSX.Element {
  return (
    <section class="card">
      {title && (
        <div class="card-head">
          <h2>{title}</h2>
          {aside}
        </div>
      )}
      {children}
    </section>
  );
}

export const Badge = ({ tone, children }: Parent & { tone: Tone }): JSX.Element => (
  <span class={`badge ${tone}`}>{children}</span>
);

export const Notice = ({ tone, children }: Parent & { tone: Tone }): JSX.Element => (
  <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
    {children}
  </div>
);

export const Problem = ({ error }: { error: Error | undefined }): JSX.Element | null =>
  error ? <Notice tone="bad">{error.message}</Notice> : null;

export const Empty = ({ title, children }: Parent & { title: string }): JSX.Element => (
  <div class="empty">
    <h2>{title}</h2>
    {children}
  </div>
);

export function Await<Value>({
  loaded,
  children,
}: {
  loaded: Loaded<Value>;
  children: (value: Value) => ComponentChildren;
}): ComponentChildren {
  if (loaded.error) {
    return (
      <Notice tone="bad">
        <span>{loaded.error.message}</span>
        <button type="button" onClick={loaded.reload}>
          Try again
        </button>
      </Notice>
    );
  }
  return loaded.value === undefined ? (
    <p class="loading" role="status">
      Loading…
    </p>
  ) : (
    children(loaded.value)
  );
}

const clock = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const When = ({ at }: { at: string }): JSX.Element => (
  <time dateTime={at} title={at}>
    {Number.isNaN(Date.parse(at)) ? 'unknown' : clock.format(new Date(at))}
  </time>
);

export const Hash = ({ hash }: { hash: string }): JSX.Element => (
  <code title={hash}>{shortHash(hash).replace('sha256:', '')}</code>
);

/** Text with some of it marked. Spans may overlap. */
export function Marked({
  text,
  spans,
  tone,
}: {
  text: string;
  spans: Partial<Span>[];
  tone: Tone;
}): JSX.Element {
  const pieces: ComponentChildren[] = [];
  let shown = 0;
  for (const { start = 0, end = 0 } of spans.toSorted((a, b) => (a.start ?? 0) - (b.start ?? 0))) {
    if (end <= shown) continue;
    pieces.push(
      text.slice(shown, start),
      <mark class={tone}>{text.slice(Math.max(shown, start), end)}</mark>,
    );
    shown = end;
  }
  return (
    <div class="text" dir="auto">
      {pieces}
      {text.slice(shown)}
    </div>
  );
}

export const Field = ({ label, children }: Parent & { label: string }): JSX.Element => (
  // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
  <label class="field">
    <span>{label}</span>
    {children}
  </label>
);

export function Pager({ first, next }: { first: string | false; next: string | false }): JSX.Element | null {
  if (!first && !next) return null;
  return (
    <nav class="row" aria-label="Pages">
      {first && (
        <a class="button" href={first}>
          Newest
        </a>
      )}
      {next && (
        <a class="button" href={next}>
          Older
        </a>
      )}
    </nav>
  );
}

export const DateRange = ({ from, to }: Record<'from' | 'to', string | undefined>): JSX.Element => (
  <>
    <Field label="From (UTC)">
      <input name="from" type="date" defaultValue={from} />
    </Field>
    <Field label="To (UTC)">
      <input name="to" type="date" defaultValue={to} />
    </Field>
  </>
);
