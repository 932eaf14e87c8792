import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Option } from 'commander';
import pMap from 'p-map';
import type { Client } from '../api/client.ts';
import { Failure, orFailure } from '../core/failure.ts';
import { limits } from '../core/limits.ts';
import { evidenceFile } from '../evidence/file.ts';
import type { AnswerView } from '../shapes/answers.ts';
import { refOf } from '../shapes/record.ts';
import { privately } from './files.ts';
import { type Commands, type Range, withRange } from './program.ts';
import type { Session } from './session.ts';
import { counted, drained, note, progress, say, write } from './terminal.ts';

/** Takes a page of answers, and returns how many of them it wrote. */
type Sink = (items: AnswerView[]) => Promise<number>;

function linesSink(out: string | undefined): Sink {
  let flag = 'w';
  return async (items) => {
    const lines = items.map((item) => `${JSON.stringify(item)}\n`).join('');
    if (out) {
      await writeFile(out, lines, { ...privately, flag });
      flag = 'a';
    } else {
      write(lines);
      await drained();
    }
    return items.length;
  };
}

function evidenceSink(session: Session, api: Client, folder: string, content: boolean): Sink {
  const save = async (view: AnswerView): Promise<boolean> => {
    const file = await orFailure(api.call('evidence', { ticket: refOf(view), content }));
    if (file instanceof Failure) {
      note(`${refOf(view)}: ${file.message}`);
      session.fail();
      return false;
    }
    const { name, text } = evidenceFile(file);
    await writeFile(join(folder, name), text, privately);
    return true;
  };
  return async (items) => {
    await mkdir(folder, { recursive: true });
    const owing = items.filter(({ manifest_id, intact }) => manifest_id || !intact);
    return (await pMap(owing, save, { concurrency: 8 })).filter(Boolean).length;
  };
}

async function exportAnswers(
  session: Session,
  {
    out,
    evidence,
    withContent,
    ...range
  }: Range & { out?: string; evidence?: string; withContent?: boolean },
): Promise<void> {
  const api = await session.api();
  const sink = evidence ? evidenceSink(session, api, evidence, !!withContent) : linesSink(out);
  let exported = 0;
  for await (const { items } of api.pages('list', { ...range, limit: limits.pageItems })) {
    exported += await sink(items);
    progress(`exported ${exported}`);
  }
  const to = evidence ?? out;
  if (to) session.print({ exported, to }, () => say(`Exported ${counted(exported, 'answer')} to ${to}.`));
}

export const exportCommand: Commands = (program, act) => {
  withRange(program.command('export').description('write answers out, as JSON Lines or as evidence files'))
    .option('--out <file>', 'the JSON Lines file (default: standard output)')
    .addOption(
      new Option('--evidence <folder>', 'write an evidence file for each answer instead').conflicts('out'),
    )
    .option('--with-content', 'with --evidence: include the policy text, questions and answers')
    .action(act(exportAnswers));
};
