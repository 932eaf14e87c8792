// Starts a preview of a draft policy, and reports on it. `preview-step.ts` does the work.
import pMap from 'p-map';
import { hashOf } from '../core/bytes.ts';
import { checkTotalSize, type PolicyDocument } from '../core/document.ts';
import { newId } from '../core/ids.ts';
import type { Table, Uses } from '../core/ports.ts';
import { type CurrentPorts, checkedDocument, currentDocument } from '../policies/documents.ts';
import { findPolicy, stylePosition } from '../policies/policy-set.ts';
import { type Preview, PreviewChange } from '../shapes/policies.ts';
import { fitting, slicePage, type Window } from '../store/listing.ts';
import { dueAfter } from '../store/owed.ts';
import { getPreview, type PreviewJob, putPreview, resultKey } from '../store/previews.ts';
import { chooseCases, saveSides } from './preview-plan.ts';

function stateOf({
  id,
  policy,
  status,
  cases,
  done,
  changed,
  detail,
}: PreviewJob): Omit<Preview, 'items' | 'next'> {
  return { id, policy, status, total: cases.length, done, changed: changed.length, detail };
}

export async function startPreview(
  ports: CurrentPorts & Uses<'set' | 'table' | 'previews' | 'queues' | 'retryMs'>,
  name: string,
  bytes: Uint8Array,
  maxCalls: number,
): Promise<Preview> {
  const { set, table } = ports;
  const policy = findPolicy(set, name);
  const draft = await checkedDocument(policy.uri, await hashOf(bytes), bytes);
  const current = await pMap(set.policies, (each) => currentDocument(ports, each), { concurrency: 16 });
  const replaced = current[set.policies.indexOf(policy)] as PolicyDocument;
  checkTotalSize(current.reduce((sum, it) => sum + (it === replaced ? draft : it).bytes.length, 0));

  const same = replaced.text.replaceAll('\r\n', '\n').trim() === draft.text.replaceAll('\r\n', '\n').trim();
  const records = same ? [] : await chooseCases(table, replaced, draft, Math.floor(maxCalls / 2));
  const idle = same
    ? 'The draft is the text that answers already use.'
    : 'There are no past questions to try.';
  const job: PreviewJob = {
    id: newId(),
    policy: name,
    ...(records.length ? { status: 'running' } : { status: 'done', detail: idle }),
    cases: records.map(({ ticket, answer_id }) => ({ ticket, answer_id })),
    changed: [],
    done: 0,
    attempts: 0,
    busy_until: 0,
    due: dueAfter(ports.retryMs),
  };
  if (records.length) await saveSides(ports.previews, job.id, { current, draft, style: stylePosition(set) });
  await putPreview(table, job);
  if (records.length) await ports.queues.send('answerer', { preview: job.id });
  return { ...stateOf(job), items: [], next: null };
}

export async function readPreview(table: Table, id: string, window: Window): Promise<Preview> {
  const job = await getPreview(table, id);
  const page = slicePage(job.changed, window);
  const stored = await pMap(page.items, (each) => table.get(resultKey(id, each)), { concurrency: 16 });
  const kept = fitting(stored.map((item) => item?.change ?? null));
  return {
    ...stateOf(job),
    // The result for a ticket that has been erased is gone.
    items: kept.flatMap((change) => (change ? PreviewChange.parse(change) : [])),
    next: kept.length < stored.length ? `${Number(window.cursor ?? 0) + kept.length}` : page.next,
  };
}
