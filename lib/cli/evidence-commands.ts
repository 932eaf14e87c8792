import { opendir, stat, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { decodeText } from '../core/bytes.ts';
import { Failure } from '../core/failure.ts';
import { limits } from '../core/limits.ts';
import { evidenceFile } from '../evidence/file.ts';
import { type Report, verifyEvidence } from '../evidence/report.ts';
import { privately, readUpTo } from './files.ts';
import { type Commands, withAnswer } from './program.ts';
import type { Session } from './session.ts';
import { counted, field, note, progress, quote, say, sayJson, write } from './terminal.ts';

async function evidence(
  session: Session,
  ticket: string,
  options: { out?: string; withContent?: boolean },
): Promise<void> {
  const file = await (await session.api()).call('evidence', { ticket, content: !!options.withContent });
  if (session.json && !options.out) return sayJson(file);
  const { name, text } = evidenceFile(file);
  const path = options.out ?? name;
  await writeFile(path, text, privately);
  const { entries, merkle, replay, ticket: signed } = file.predicate;
  session.print({ file: path, entries: entries.length, merkle_root: merkle.root }, () => {
    const content = signed.disclosure
      ? 'with their text, the question and the answer'
      : 'with their text; the words are erased';
    say(`evidence bundle written to ${path}`);
    say(`  entries:     ${entries.length} (${options.withContent ? content : 'hashes only'})`);
    say(`  merkle root: ${merkle.root}`);
    say(`  replay:      ${replay.all_match ? 'all entries matched when it was sealed' : 'MISMATCH'}`);
    say('\nTo check it, with no server:');
    say(`  ticketproof key --out key.pem\n  ticketproof verify ${path} --key key.pem`);
  });
}

function printReport({ verified, checks, proved, not_proved, question, answer }: Report): void {
  const marks = { passed: ['ok  ', 'green'], failed: ['FAIL', 'red'], skipped: ['skip', 'dim'] } as const;
  for (const { name, state, detail } of checks)
    say(`  ${marks[state][0]}  ${name.padEnd(10)}${detail.replace(/\s+/g, ' ')}`, marks[state][1]);
  say();
  if (question !== undefined) field('question', question);
  if (answer !== undefined) quote(answer);
  for (const [title, lines] of [
    ['Proved', proved],
    ['Not proved', not_proved],
  ] as const) {
    if (verified) say(`\n${title}:\n${lines.map((line) => `  - ${line}`).join('\n')}`);
  }
  say(verified ? '\nEvidence verified.' : 'Evidence FAILED: it proves nothing.', verified ? 'green' : 'red');
}

const verifyFile = async (path: string, pem: string): Promise<Report> =>
  verifyEvidence(await readUpTo(path, limits.evidenceBytes), pem);

async function* jsonFiles(folder: string): AsyncIterable<string> {
  for await (const entry of await opendir(folder)) {
    if (entry.name.startsWith('.')) continue;
    if (entry.isDirectory()) yield* jsonFiles(join(folder, entry.name));
    else if (/\.json$/i.test(entry.name)) yield join(folder, entry.name);
  }
}

async function verifyFolder(session: Session, folder: string, pem: string): Promise<void> {
  const failed: { file: string; check: string; detail: string }[] = [];
  let verified = 0;
  for await (const path of jsonFiles(folder)) {
    const check = (await verifyFile(path, pem)).checks.find(({ state }) => state === 'failed');
    if (check) failed.push({ file: relative(folder, path), check: check.name, detail: check.detail });
    else verified += 1;
    progress(`checked ${verified + failed.length}`);
  }
  if (verified + failed.length === 0) throw new Failure('not_found', `${folder} holds no .json files.`);
  session.print({ verified, failed }, () => {
    for (const { file, check, detail } of failed)
      say(`FAIL  ${file}: ${check}: ${detail}`.replace(/\s/g, ' '), 'red');
    say(
      `${counted(verified, 'file')} verified, ${failed.length} failed. That does not show that none was left out.`,
    );
  });
  if (failed.length) session.fail();
}

async function verify(session: Session, path: string, { key }: { key: string[] }): Promise<void> {
  const pem = (await Promise.all(key.map(async (file) => decodeText(await readUpTo(file, 1_000_000))))).join(
    '\n',
  );
  if ((await stat(path)).isDirectory()) return verifyFolder(session, path, pem);
  const report = await verifyFile(path, pem);
  session.print(report, printReport);
  if (!report.verified) session.fail();
}

async function key(session: Session, { out }: { out?: string }): Promise<void> {
  const keys = await (await session.api()).call('keys', {});
  const pem = keys.items.map(({ public_key_pem }) => public_key_pem).join('');
  if (out) await writeFile(out, pem);
  session.print(keys, ({ items }) => {
    for (const [index, { id }] of items.entries()) note(`key ${id} (${index ? 'retired' : 'signing'})`);
    write(out ? `written to ${out}\n` : pem);
  });
}

export const evidenceCommands: Commands = (program, act) => {
  withAnswer(program.command('evidence').description("export an answer's signed evidence"))
    .option('--out <file>', 'where to write it')
    .option('--with-content', 'include the policy text, the question and the answer')
    .action(act(evidence));

  program
    .command('verify <file>')
    .description('check an evidence file, or a folder of them, offline')
    .requiredOption('--key <pem>', 'a public key to trust; may be repeated', (path, paths: string[] = []) => [
      ...paths,
      path,
    ])
    .action(act(verify));

  program
    .command('key')
    .description('the public keys that verify evidence')
    .option('--out <file>', 'where to write them')
    .action(act(key));
};
