// How an answer looks, wherever it is shown.
import type { JSX } from 'preact';
import type { AnswerView } from '../shapes/answers.ts';
import { holdWording } from '../shapes/facts.ts';
import { type AnswerKey, refOf, type Status } from '../shapes/record.ts';
import { href } from './address.ts';
import { useAction } from './loading.ts';
import { Badge, Marked, Notice, Problem, type Tone } from './parts.tsx';
import { useSession } from './session.ts';

const tones: Record<Status, Tone> = {
  answered: 'good',
  held: 'warn',
  pending: 'plain',
  rejected: 'bad',
  failed: 'bad',
  erased: 'plain',
};

export const StatusBadge = ({ status, intact = true }: { status: Status; intact?: boolean }): JSX.Element =>
  intact ? <Badge tone={tones[status]}>{status}</Badge> : <Badge tone="bad">altered</Badge>;

export const answerHref = (key: AnswerKey): string => href(['tickets', refOf(key)]);

export function HoldReasons({ reasons }: { reasons: AnswerView['hold_reasons'] }): JSX.Element | null {
  if (reasons.length === 0) return null;
  return (
    <ul class="reasons">
      {reasons.map(({ code, text }) => (
        <li>
          {text && <strong>“{text}”: </strong>}
          {holdWording[code]}
        </li>
      ))}
    </ul>
  );
}

const absent: Partial<Record<Status, string>> = {
  pending: 'The model is working on it…',
  held: 'Held for a person to review.',
  rejected: 'A reviewer kept this answer back.',
  erased: 'The words have been erased. The receipt and the policy text remain.',
};

/** The question, and the answer with any unsupported words marked. */
export function Exchange({ view }: { view: AnswerView }): JSX.Element {
  const text = view.answer ?? view.draft;
  return (
    <div class="stack">
      {!view.intact && (
        <Notice tone="bad">This record was changed outside Ticketproof. Do not rely on it.</Notice>
      )}
      {view.question && (
        <blockquote class="text" dir="auto">
          {view.question}
        </blockquote>
      )}
      {text ? (
        <Marked text={text} spans={view.hold_reasons} tone="warn" />
      ) : (
        absent[view.status] && <p class="quiet">{absent[view.status]}</p>
      )}
      {view.failure && (
        <Notice tone={view.status === 'failed' ? 'bad' : 'warn'}>{view.failure.detail}</Notice>
      )}
      <HoldReasons reasons={view.hold_reasons} />
    </div>
  );
}

export function ReviewButtons({ view, done }: { view: AnswerView; done(): void }): JSX.Element | null {
  const { api, can } = useSession();
  const { busy, error, run } = useAction();
  if (view.status !== 'held' || !view.intact || !can('admin')) return null;
  const decide = (decision: 'approve' | 'reject') => (): void =>
    run(() => api.call('review', { ticket: refOf(view), decision }).then(done));
  return (
    <>
      <Problem error={error} />
      <div class="row">
        <button type="button" class="primary" disabled={busy} onClick={decide('approve')}>
          Approve
        </button>
        <button type="button" class="danger" disabled={busy} onClick={decide('reject')}>
          Reject
        </button>
      </div>
    </>
  );
}
