// Everything that the CLI prints goes through here, so that no text can act as a terminal command.
import { once } from 'node:events';
import { styleText } from 'node:util';

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is being escaped
const unsafe = /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/** The escapes are JSON's, so JSON stays valid and means the same. */
const safe = (text: string): string =>
  text
    .replaceAll('\r\n', '\n')
    .replace(unsafe, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

export type Tone = 'red' | 'green' | 'yellow' | 'cyan' | 'dim' | 'bold';

export function write(text: string, tone?: Tone): void {
  process.stdout.write(tone ? styleText(tone, safe(text), { stream: process.stdout }) : safe(text));
}

export function say(line = '', tone?: Tone): void {
  write(line, tone);
  write('\n');
}

/** For output of any length: waits for a slow reader, so that memory stays flat. */
export async function drained(): Promise<void> {
  if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
}

/** Text that somebody else wrote. The bar keeps its lines from passing for ours. */
export function quote(text: string, indent = '  '): void {
  for (const line of text.trimEnd().split(/\r?\n/)) say(`${indent}| ${line}`);
}

export function field(name: string, value: string, tone?: Tone): void {
  say(`${`${name}:`.padEnd(10)}${value.trimEnd().replace(/\n/g, `\n${' '.repeat(8)}| `)}`, tone);
}

export function table(header: string[], rows: string[][]): void {
  const cells = [header, ...rows].map((row) => row.map((cell) => safe(oneLine(cell))));
  const widths = header.map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  cells.forEach((row, index) => {
    say(
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
      index ? undefined : 'bold',
    );
  });
}

export const clipped = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;

export const sayJson = (value: unknown): void => say(JSON.stringify(value, null, 2));

/** Standard error, which leaves standard output to the result. */
export function note(line: string): void {
  process.stderr.write(`${process.stderr.isTTY ? '\r\x1b[K' : ''}${safe(oneLine(line))}\n`);
}

let lastProgress = 0;

/** On a terminal, one line that is written over. In a log, a line every few seconds. */
export function progress(line: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${safe(line)}\r`);
  else if (Date.now() - lastProgress > 5000) {
    lastProgress = Date.now();
    note(`${line} so far`);
  }
}

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${count} ${count === 1 ? noun : plural}`;

export function sayNext(next: string | null): void {
  if (next) say(`\nThere is more: add --cursor ${next}`, 'dim');
}
