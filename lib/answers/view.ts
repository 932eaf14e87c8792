import type { Keyring } from '../core/keyring.ts';
import { type Caller, holds } from '../shapes/access.ts';
import type { AnswerView } from '../shapes/answers.ts';
import type { AnswerRecord } from '../shapes/record.ts';
import { stagesOf } from '../store/owed.ts';
import { isIntact } from '../store/records.ts';

function evidenceOf(record: AnswerRecord): AnswerView['evidence'] {
  const stage = stagesOf(record).at(-1);
  const progress = stage && record.evidence?.[stage];
  if (record.refused) return { state: 'refused' };
  if (!progress) return { state: stage ? 'owed' : 'none' };
  return { state: progress.archived_at ? 'archived' : 'sealed', ...progress };
}

/** A record as `caller` may see it. Text that is not fit to send reaches only the audit scope. */
export function viewOf(keyring: Keyring, record: AnswerRecord, caller: Caller): AnswerView {
  const { words, facts } = record;
  const intact = isIntact(keyring, record);
  const sendable = intact && record.status === 'answered';
  const staff = holds(caller, 'audit');
  const codes = facts?.hold_codes.map((code) => ({ code })) ?? [];
  return {
    ticket: record.ticket,
    answer_id: record.answer_id,
    status: record.status,
    question: words?.question ?? null,
    answer: sendable ? (words?.text ?? null) : null,
    draft: staff && !sendable ? (words?.text ?? null) : null,
    hold_reasons: staff ? (words?.hold_reasons ?? codes) : codes,
    citations: facts?.citations ?? [],
    model: facts?.model.name ?? null,
    model_digest: facts?.model.digest ?? null,
    manifest_id: facts?.manifest_id ?? null,
    run_id: facts?.run_id ?? null,
    entries: record.entries ?? [],
    at: facts?.answered_at ?? record.asked_at,
    asked_at: record.asked_at,
    asked_by: record.asked_by,
    imported_at: facts?.imported_at ?? null,
    intact,
    evidence: evidenceOf(record),
    review: record.review ?? null,
    erased: record.erased ?? null,
    failure: record.failure ?? null,
  };
}
