// Plays the product's story through the CLI, on a scratch copy of the policies, and checks each step.
import assert from 'node:assert/strict';
import { appendFile, cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '../api/client.ts';
import { randomHex } from '../core/bytes.ts';
import { samplesPath } from '../core/package-root.ts';
import { firstQuestion } from '../core/sample.ts';
import { type DataFolder, holdDataFolder } from '../local/data-folder.ts';
import { readLocalSettings } from '../local/settings.ts';
import { startStack } from '../local/stack.ts';
import { run } from './run.ts';
import { say } from './terminal.ts';

async function play(scratch: string, url: string, token: string): Promise<void> {
  const api = new Client({ url, token });
  const file = (name: string): string => join(scratch, name);
  let steps = 0;
  const step = (title: string): void => say(`\n== ${++steps}. ${title}`, 'bold');
  const agent = async (expected: number, ...words: string[]): Promise<void> => {
    say(
      `\n$ ticketproof ${words.map((word) => (word.includes(' ') ? `"${word}"` : word)).join(' ')}`,
      'cyan',
    );
    assert.equal(
      await run(words, { SUPPORT_API_URL: url, SUPPORT_API_TOKEN: token }),
      expected,
      `${words[0]} should exit ${expected}`,
    );
  };
  const changed = async (a: string, b: string): Promise<(string | undefined)[]> =>
    (await api.call('diff', { a, b })).entries
      .filter(({ status }) => status !== 'unchanged')
      .map(({ uri }) => uri.split('/').at(-1));

  step('Put the policies under Readproof');
  await agent(0, 'setup');

  step('Answer a ticket while the refund window is 30 days');
  await agent(0, 'ask', '1001', firstQuestion);
  assert.equal(
    (await api.call('show', { ticket: '1001' })).entries[2]?.ref,
    'prod',
    'the style is mounted by tag',
  );

  step('Preview a 14-day window on past questions');
  const refunds = await readFile(file('policies/refunds.md'), 'utf8');
  await writeFile(file('draft.md'), refunds.replace('within 30 days', 'within 14 days'));
  // What a real model says is its own affair. The stand-in always quotes the window.
  const quotes = (await api.call('show', { ticket: '1001' })).model === 'fake-deterministic';
  await agent(
    quotes ? 1 : 0,
    'preview',
    'refunds',
    file('draft.md'),
    ...(quotes ? ['--fail-on-change'] : []),
  );

  step('Edit the file, redeploy nothing, and ask again');
  await cp(file('draft.md'), file('policies/refunds.md'));
  await agent(0, 'ask', '1002', firstQuestion);

  step('Which document moved, and why?');
  await agent(0, 'diff', '1001', '1002');
  assert.deepEqual(await changed('1001', '1002'), ['refunds']);

  step('Replay the text behind the first answer');
  await agent(0, 'replay', '1001');
  const [replayed] = (await api.call('replay', { ticket: '1001' })).entries;
  assert.deepEqual([replayed?.content, replayed?.live], [refunds, 'changed']);

  step('Prove it to someone who does not trust you');
  await agent(0, 'evidence', '1001', '--with-content', '--out', file('1001.json'));
  await agent(0, 'key', '--out', file('key.pem'));
  await agent(0, 'verify', file('1001.json'), '--key', file('key.pem'));
  await writeFile(
    file('forged.json'),
    (await readFile(file('1001.json'), 'utf8')).replace('"answer": "', '"answer": "You have 365 days. '),
  );
  await agent(1, 'verify', file('forged.json'), '--key', file('key.pem'));

  step('Edit the house style, and watch nothing happen');
  await appendFile(file('policies/tone.md'), '\nPut the decision in the first line.\n');
  await agent(0, 'ask', '1003', firstQuestion);
  assert.deepEqual(await changed('1002', '1003'), []);

  step('Promote it');
  await agent(0, 'promote', 'tone');
  await agent(0, 'history', 'tone');
  assert.deepEqual(
    (await api.call('history', { name: 'tone' })).items.map(({ tags }) => tags),
    [['prod'], []],
  );

  step('Who was told the old rule?');
  await agent(0, 'recall', 'refunds');
  const { items } = await api.call('recall', { name: 'refunds' });
  assert.deepEqual(
    items.map(({ ticket }) => ticket),
    ['1001'],
  );
  if (quotes) assert.ok(items[0]?.affected, 'ticket 1001 cited the 30 days');

  say(`\nAll ${steps} steps passed.`, 'green');
}

const scratch = await mkdtemp(join(tmpdir(), 'ticketproof-'));
try {
  await cp(samplesPath(), join(scratch, 'policies'), { recursive: true });
  const settings = readLocalSettings({
    ...process.env,
    SUPPORT_CONTEXT_DIR: join(scratch, 'policies'),
    SUPPORT_WEBHOOK_URL: undefined,
    PORT: '0',
    // A real readproofd remembers the last scenario's registrations.
    SUPPORT_NAMESPACE: `scenario-${randomHex(3)}`,
  });
  const stack = await startStack(settings, (await holdDataFolder(join(scratch, 'data'))) as DataFolder);
  say(`model: ${stack.uses.model}\nreadproofd: ${stack.uses.readproofd}`, 'dim');
  await play(scratch, stack.url, stack.token).finally(stack.close);
} finally {
  await rm(scratch, { recursive: true, force: true });
}
