import { open } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { shortHash } from '../core/bytes.ts';
import { limits } from '../core/limits.ts';
import type { Outcome, Preview, Recall } from '../shapes/policies.ts';
import { refOf } from '../shapes/record.ts';
import { privately, readUpTo } from './files.ts';
import {
  type Commands,
  type Paging,
  type Range,
  wholeNumber,
  withPaging,
  withPolicy,
  withRange,
} from './program.ts';
import type { Session } from './session.ts';
import { clipped, counted, field, oneLine, progress, say, sayNext, table } from './terminal.ts';

function printRecall({ items, next, current_hash }: Recall): void {
  for (const { affected, at, status, content_hash, question, changes, ...key } of items) {
    say(
      `${affected ? '!' : ' '} ${refOf(key)}  ${at}  ${status}  ${shortHash(content_hash)}`,
      affected ? 'yellow' : undefined,
    );
    say(`    asked:  ${clipped(oneLine(question ?? '(erased)'), 100)}`);
    for (const { before, after } of changes) {
      say(`    before: ${oneLine(before)}`, 'red');
      say(`    after:  ${oneLine(after ?? '(removed)')}`, 'green');
    }
  }
  const since = current_hash
    ? `differs in ${shortHash(current_hash)}, the version in use`
    : 'went with the policy';
  const marked = items.filter(({ affected }) => affected).length;
  say(
    `${items.length ? '\n' : ''}${counted(items.length, 'answer')}${next ? ' on this page' : ''}; ${marked} cited a passage that ${since}.`,
  );
  sayNext(next);
}

async function recall(
  session: Session,
  name: string,
  version: string | undefined,
  { csv, ...window }: Range & Paging & { csv?: string },
): Promise<void> {
  const api = await session.api({ setUp: true });
  if (!csv) return session.print(await api.call('recall', { name, version, ...window }), printRecall);
  const { recallCsv } = await import('../impact/recall-csv.ts');
  let file: Awaited<ReturnType<typeof open>> | undefined;
  let rows = 0;
  for await (const { items } of api.pages('recall', { name, version, ...window, limit: limits.pageItems })) {
    const first = !file;
    // Opened only now, so that a refusal leaves an existing file alone.
    file ??= await open(csv, 'w', privately.mode);
    await file.appendFile(recallCsv(items, first));
    rows += items.length;
    progress(`wrote ${rows}`);
  }
  await file?.close();
  session.print({ file: csv, rows }, () => say(`Wrote ${counted(rows, 'answer')} to ${csv}.`));
}

function column({ status, figures, text }: Outcome, width: number): string[] {
  const wrap = (paragraph: string): string[] =>
    oneLine(paragraph).match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S{1,${width}}`, 'gu')) ?? [];
  return [...wrap(`[${[status, ...figures].join('; ')}]`), ...text.split('\n').flatMap(wrap)];
}

function printPreview({ items, status, total, done, changed, detail }: Preview): void {
  const width = Math.max(30, Math.floor((process.stdout.columns || 110) / 2) - 3);
  for (const { question, differs, current, draft, ...key } of items) {
    field('ticket', `${refOf(key)} (${differs.join(', ')} differ)`, 'yellow');
    field('question', question);
    const [left, right] = [column(current, width), column(draft, width)];
    const rows = Array.from({ length: Math.max(left.length, right.length) }, (_, row) => [
      left[row] ?? '',
      `| ${right[row] ?? ''}`,
    ]);
    table(['CURRENT', '| DRAFT'], rows);
    say();
  }
  say(`${changed} of ${counted(done, 'question')} would have another outcome. Nothing live has changed.`);
  if (detail)
    say(status === 'failed' ? `The preview FAILED after ${done} of ${total}. ${detail}` : detail, 'yellow');
}

async function preview(
  session: Session,
  name: string,
  file: string,
  options: { maxCalls?: number; failOnChange?: boolean },
): Promise<void> {
  const draft = await readUpTo(file, limits.policyBytes);
  const api = await session.api({ setUp: true });
  let job = await api.call('startPreview', { name, max_calls: options.maxCalls }, draft);
  for (let pause = 20; job.status === 'running'; pause = Math.min(2 * pause, 1000)) {
    progress(`tried ${job.done} of ${job.total} questions`);
    await sleep(pause);
    job = await api.call('preview', { id: job.id, limit: 1 });
  }
  const items: Preview['items'] = [];
  for await (const page of api.pages('preview', { id: job.id, limit: limits.pageItems }))
    items.push(...page.items);
  session.print({ ...job, items, next: null }, printPreview);
  if (job.status === 'failed' || (options.failOnChange && job.changed > 0)) session.fail();
}

export const impactCommands: Commands = (program, act) => {
  withPaging(
    withRange(
      withPolicy(program.command('recall').description('who was answered under another version of a policy')),
    ),
  )
    .argument('[version]', 'a content hash, its first digits, or a snapshot id')
    .option('--csv <file>', 'write every page to this file')
    .action(act(recall));

  withPolicy(program.command('preview').description('try a draft on recent questions'))
    .argument('<file>', 'the draft')
    .option('--max-calls <n>', 'the most model calls to spend, two to a question (default: 40)', wholeNumber)
    .option('--fail-on-change', 'exit 1 if any outcome differs')
    .action(act(preview));
};
