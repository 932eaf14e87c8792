import { sameJson } from '../core/bytes.ts';
import { type PolicyDocument, policyName } from '../core/document.ts';
import { limits } from '../core/limits.ts';
import type { Uses } from '../core/ports.ts';
import type { Caller } from '../shapes/access.ts';
import type { Cause, Diff } from '../shapes/answers.ts';
import type { Finished } from '../shapes/record.ts';
import { findFinished, requireIntact } from '../store/records.ts';
import { describePair, pairEntries, unifiedDiff } from './diff-entries.ts';
import { type RecordedPorts, recordedDocuments } from './recorded.ts';
import { viewOf } from './view.ts';

/** Whether two things differ, or nothing if either is unknown. */
const differ = (a: unknown, b: unknown): boolean | undefined =>
  a == null || b == null ? undefined : !sameJson(a, b);

function causesOf(a: Finished, b: Finished, policy: boolean): Pick<Diff, 'causes' | 'unknown'> {
  // With the same policies, their order and namespace still shape the prompt.
  const framing = ({ facts: { prompt, model }, entries }: Finished): unknown =>
    prompt && [
      prompt.template,
      model.options?.temperature,
      policy || [prompt.style, entries.map(({ uri }) => uri)],
    ];
  const inputs: [Cause, boolean | undefined][] = [
    ['policy', policy],
    ['question', differ(a.words?.question, b.words?.question)],
    [
      'model',
      a.facts.model.name !== b.facts.model.name || differ(a.facts.model.digest, b.facts.model.digest),
    ],
    ['prompt', differ(framing(a), framing(b))],
  ];
  const where = (state: boolean | undefined): Cause[] =>
    inputs.filter(([, it]) => it === state).map(([cause]) => cause);
  const sampled = inputs.every(([, differs]) => differs === false) && a.words?.text !== b.words?.text;
  return { causes: sampled ? ['sampling'] : where(true), unknown: where(undefined) };
}

/** Works from the two records, which hold their manifests. Only the text of a changed policy is fetched. */
export async function diff(
  ports: RecordedPorts & Uses<'table' | 'keyring'>,
  refs: { a: string; b: string },
  caller: Caller,
): Promise<Diff> {
  const [a, b, keyring] = await Promise.all([
    findFinished(ports.table, refs.a),
    findFinished(ports.table, refs.b),
    ports.keyring(),
  ]);
  const views = { a: viewOf(keyring, a, caller), b: viewOf(keyring, b, caller) };
  if (!views.a.intact) requireIntact(keyring, a);
  if (!views.b.intact) requireIntact(keyring, b);

  const pairs = pairEntries(a.entries, b.entries, policyName).map((pair) => ({
    ...pair,
    entry: describePair(pair),
  }));
  const changed = pairs.filter(({ entry }) => entry.status === 'changed');
  const [before, after] = await Promise.all([
    recordedDocuments(
      ports,
      a,
      changed.flatMap((pair) => pair.a ?? []),
    ),
    recordedDocuments(
      ports,
      b,
      changed.flatMap((pair) => pair.b ?? []),
    ),
  ]);
  let size = 0;
  changed.forEach(({ entry }, index) => {
    const text = unifiedDiff(
      before.documents[index] as PolicyDocument,
      after.documents[index] as PolicyDocument,
    );
    size += Buffer.byteLength(JSON.stringify(text));
    if (size <= 1.25 * limits.replyBytes) entry.unified_diff = text;
  });

  const origins = [before.origin, after.origin];
  return {
    ...views,
    entries: pairs.map(({ entry }) => entry),
    ...causesOf(
      a,
      b,
      pairs.some(({ entry }) => entry.status !== 'unchanged'),
    ),
    read_from: origins.includes('sealed_bundle')
      ? 'sealed_bundle'
      : (before.origin ?? after.origin ?? 'records'),
  };
}
