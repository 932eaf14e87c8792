import { shortHash } from '../core/bytes.ts';
import { policyName } from '../core/document.ts';
import type { AnswerView, Diff, DiffEntry, Replay, ReplayEntry, Rerun, Shown } from '../shapes/answers.ts';
import { fromBundleWording, recordWording } from '../shapes/answers.ts';
import { holdWording } from '../shapes/facts.ts';
import { refOf } from '../shapes/record.ts';
import { counted, field, quote, say, type Tone, table } from './terminal.ts';

function printHoldReasons(reasons: AnswerView['hold_reasons']): void {
  for (const { code, text } of reasons)
    say(`  - ${text ? `${JSON.stringify(text)}: ` : ''}${holdWording[code]}`, 'yellow');
}

export function printQuestion(ticket: string, question: string | null): void {
  field('ticket', ticket);
  field('question', question ?? '(erased)');
  say();
}

/** All that follows the answer's text. */
export function printOutcome(view: AnswerView): void {
  const { status, review, erased, failure } = view;
  if (!view.intact) say('ALTERED: this record was changed outside Ticketproof. Do not rely on it.', 'red');
  if (status === 'held')
    say(`HELD for a person. To decide: review ${refOf(view)} --approve (or --reject)`, 'yellow');
  printHoldReasons(view.hold_reasons);
  field('answer', `${refOf(view)} (${status}, ${view.at})`);
  if (review) field('review', `${review.decision} by ${review.by} at ${review.at}`);
  if (erased) field('erased', `by ${erased.by} at ${erased.at}`);
  if (failure) field('failure', `${failure.code}: ${failure.detail}`, 'red');
  if (view.imported_at) field('imported', view.imported_at);
  if (!view.manifest_id) return;
  field('model', view.model ?? '');
  field(
    'cites',
    view.citations.map(({ uri, start, end }) => `${policyName(uri)} bytes ${start}-${end}`).join(', ') ||
      'no passage',
  );
  field('manifest', view.manifest_id);
  table(
    ['POS', 'URI@REF', 'SNAPSHOT', 'HASH'],
    view.entries.map(({ uri, ref, snapshot_id, content_hash }, position) => [
      `${position}`,
      ref ? `${uri}@${ref}` : uri,
      snapshot_id,
      shortHash(content_hash),
    ]),
  );
}

export function printRecord(view: AnswerView): void {
  printQuestion(view.ticket, view.question);
  const text = view.answer ?? view.draft;
  if (text) quote(text);
  if (text) say();
  printOutcome(view);
}

export function printShown(shown: Shown): void {
  printRecord(shown);
  const { manifest, evidence } = shown;
  if (!manifest) return;
  say();
  field(
    'evidence',
    evidence.archive_version ? `archived, as version ${evidence.archive_version}` : evidence.state,
  );
  if (manifest.read_from === 'nowhere')
    say('The manifest could not be read back, so it was not checked.', 'yellow');
  else
    say(
      `The manifest ${manifest.matches ? 'matches' : 'DIFFERS FROM'} the record.`,
      manifest.matches ? 'green' : 'red',
    );
  if (manifest.read_from === 'sealed_bundle') say(fromBundleWording, 'yellow');
}

function liveWording({ live, live_hash, cached_age_seconds }: ReplayEntry): string {
  if (live === 'changed') return `CHANGED -> ${shortHash(live_hash ?? '')}`;
  return live === 'cached' ? `cached, so not read (the copy is ${cached_age_seconds}s old)` : live;
}

export function printReplay(replay: Replay): void {
  const { entries, verified } = replay;
  field('ticket', replay.ticket);
  field('manifest', `${replay.manifest_id} (answered ${replay.at})`);
  for (const entry of entries) {
    say();
    say(`  [${entry.position}] ${entry.uri}${entry.ref ? `@${entry.ref}` : ''}`, 'bold');
    say(`      recorded ${entry.recorded_hash}`);
    say(
      `      replayed ${entry.replayed_hash}  ${entry.match ? 'MATCH' : 'MISMATCH'}`,
      entry.match ? 'green' : 'red',
    );
    quote(entry.content, '    ');
    say(`      live source: ${liveWording(entry)}`, entry.live === 'changed' ? 'yellow' : undefined);
  }
  say();
  const matching = entries.filter(({ match }) => match).length;
  say(
    `Replay ${verified ? 'verified' : 'FAILED'}: ${matching}/${entries.length} entries match.`,
    verified ? 'green' : 'red',
  );
  say(recordWording[replay.record]);
  const changed = entries.filter(({ live }) => live === 'changed').length;
  if (changed)
    say(
      `${counted(changed, 'source has', 'sources have')} changed since. The text above is what the model was given.`,
    );
  if (replay.read_from === 'sealed_bundle') say(fromBundleWording, 'yellow');
}

const lineTones: Record<string, Tone> = { '+': 'green', '-': 'red', '@': 'cyan' };

function printDiffEntry(entry: DiffEntry): void {
  const { uri, status, snapshot_id_a: a, snapshot_id_b: b } = entry;
  const mark = { unchanged: '=', changed: '~', added: '+', removed: '-' }[status];
  say(
    `${mark} ${uri}  (${status === 'changed' ? `${a} -> ${b}` : (b ?? a)})`,
    status === 'changed' ? 'yellow' : lineTones[mark],
  );
  if (status !== 'changed') return;
  say(
    `  why: source revision ${entry.source_revision_a} -> ${entry.source_revision_b}; observed ${entry.observed_at_a} -> ${entry.observed_at_b}`,
  );
  const lines = entry.unified_diff?.trimEnd().split(/\r?\n/) ?? ['(too large to show: replay each answer)'];
  for (const line of lines) say(`  ${line}`, lineTones[line.charAt(0)]);
  say();
}

export function printDiff({ a, b, entries, causes, unknown, read_from }: Diff): void {
  for (const [mark, view] of [
    ['---', a],
    ['+++', b],
  ] as const) {
    say(
      `${mark} ticket ${view.ticket} (${view.manifest_id}, ${view.model}, ${view.status})`,
      lineTones[mark.charAt(0)],
    );
    field('question', view.question ?? '(erased)');
    quote(view.answer ?? view.draft ?? '(erased)');
    say();
  }
  entries.forEach(printDiffEntry);
  const count = (status: DiffEntry['status']): number =>
    entries.filter((entry) => entry.status === status).length;
  say();
  say(
    `${counted(count('changed'), 'resource')} changed, ${count('added')} added, ${count('removed')} removed, ${count('unchanged')} unchanged`,
  );
  field('causes', causes.join(', ') || 'none', 'bold');
  if (unknown.length) field('unknown', `${unknown.join(', ')} could not be compared`);
  if (read_from === 'sealed_bundle') say(fromBundleWording, 'yellow');
}

export function printRerun({ ticket, question, original, rerun }: Rerun): void {
  printQuestion(ticket, question);
  for (const [label, { model, status, text, hold_reasons }] of [
    ['then', original],
    ['now', rerun],
  ] as const) {
    field(label, `${model} (${status})`, 'bold');
    quote(text);
    printHoldReasons(hold_reasons);
    say();
  }
  say(`The two answers ${original.text === rerun.text ? 'are the same' : 'differ'}. Nothing was stored.`);
}
