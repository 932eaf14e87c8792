import { open } from 'node:fs/promises';
import { decodeText, encodingOf } from '../core/bytes.ts';
import { limits } from '../core/limits.ts';
import type { ImportResult } from '../shapes/answers.ts';
import type { Commands } from './program.ts';
import type { Session } from './session.ts';
import { note, progress, say } from './terminal.ts';

const batchBytes = limits.requestBytes / 2;

/** Each line is decoded by itself, so that one torn in mid-character spoils no other. */
async function* linesOf(path: string): AsyncIterable<() => string> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(3), 0, 3, 0);
  const wide = encodingOf(buffer) === 'utf-16le';
  for await (const line of file.readLines({ encoding: wide ? 'utf16le' : 'latin1' })) {
    yield () => (wide ? line : decodeText(Buffer.from(line, 'latin1'))).trim();
  }
}

async function importFile(session: Session, path: string): Promise<void> {
  const api = await session.api();
  const totals = { imported: 0, present: 0, erased: 0, unanswered: 0, refused: 0 };
  const tally = (number: number, { outcome, detail }: ImportResult): void => {
    totals[outcome] += 1;
    if (outcome === 'refused') note(`line ${number}: ${detail}`);
  };
  let batch: { number: number; record: unknown }[] = [];
  let size = 0;
  const send = async (): Promise<void> => {
    const { items } = await api.call('import', { records: batch.map(({ record }) => record) });
    for (const [index, { number }] of batch.entries()) tally(number, items[index] as ImportResult);
    progress(`read ${batch.at(-1)?.number} lines`);
    [batch, size] = [[], 0];
  };

  let number = 0;
  for await (const read of linesOf(path)) {
    number += 1;
    try {
      const line = read();
      const bytes = Buffer.byteLength(line);
      if (bytes > batchBytes / 2)
        tally(number, { outcome: 'refused', detail: `It is over the limit of ${batchBytes / 2} bytes.` });
      else if (line) {
        batch.push({ number, record: JSON.parse(line) });
        size += bytes;
      }
    } catch {
      tally(number, { outcome: 'refused', detail: 'It is not JSON in UTF-8.' });
    }
    if (batch.length === limits.importBatch || size > batchBytes) await send();
  }
  if (batch.length) await send();

  session.print(totals, ({ imported, present, erased, unanswered, refused }) =>
    say(
      `${imported} imported, ${present} already there, ${erased} left out as erased, ${unanswered} with no answer, ${refused} refused.`,
    ),
  );
  if (totals.refused) session.fail();
}

export const importCommand: Commands = (program, act) => {
  program
    .command('import <file>')
    .description("take in another agent's tickets.jsonl")
    .action(act(importFile));
};
