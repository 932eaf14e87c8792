import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../lib/core/package-root.ts';
import { samples, scratch, shorterWindow } from '../support/files.ts';
import { cli, exec, freePort, serve } from '../support/processes.ts';
import { question } from '../support/product.ts';

async function project() {
  const cwd = scratch();
  const run = (...args) => cli(args, { cwd });
  await run('init');
  return { cwd, run, edit: (text) => writeFileSync(join(cwd, 'context/policies/refunds.md'), text) };
}

test('with no server, each command runs its own stack, on data that survives', async () => {
  const { cwd, run, edit } = await project();
  expect((await run('ask', '1001', ...question.split(' '))).out).toMatch(
    /30 days.*fake-deterministic.*POS +URI@REF +SNAPSHOT +HASH\n0 /s,
  );
  edit(shorterWindow);
  expect(JSON.parse((await run('ask', '1002', question, '--json')).out).answer).toContain('14 days');
  const { out } = await cli(['diff', '1001', '1002'], { cwd, env: { FORCE_COLOR: '1' } });
  expect(out).toMatch(
    /why: source revision .*; observed .*\[31m {2}-You can.*\[32m {2}\+You can.*1 resource changed, 0 added, 0 removed, 2 unchanged/s,
  );

  rmSync(join(cwd, 'data/readproofd'), { recursive: true });
  expect((await run('diff', '1001', '1002')).out).toMatch(/\+You can.*read from the sealed bundle/s);
  expect(await run('init')).toMatchObject({ code: 1, err: expect.stringContaining('nothing was written') });
  expect(readFileSync(join(cwd, 'context/policies/tone.md'), 'utf8')).toBe(samples['tone.md']);
});

test('a command run in the wrong folder says so, and leaves nothing there', async () => {
  const cwd = scratch();
  expect([(await cli(['list'], { cwd })).err, readdirSync(cwd)]).toEqual([
    expect.stringContaining('no policy folder'),
    [],
  ]);
});

test('two commands at once on one data folder take turns', async () => {
  const { run } = await project();
  expect(
    (await Promise.all(['1', '2'].map((ticket) => run('ask', ticket, question)))).map(({ code }) => code),
  ).toEqual([0, 0]);
  expect(JSON.parse((await run('list', '--json')).out).items.map(({ evidence }) => evidence.state)).toEqual([
    'archived',
    'archived',
  ]);
});

test('a failure is one line and exit 1; misuse is the usage and exit 2', async () => {
  const { run } = await project();
  expect(await run('show', 'nobody')).toEqual({
    code: 1,
    out: '',
    err: expect.stringMatching(/^error: [^\n]+\n$/),
  });
  expect(JSON.parse((await run('show', 'nobody', '--json')).err).code).toBe('not_found');
  for (const misuse of [
    [],
    ['frobnicate'],
    ['ask', '1'],
    ['review', '1'],
    ['verify', 'x'],
    ['list', '--limit', 'x'],
  ]) {
    expect(await run(...misuse), misuse.join(' ')).toMatchObject({
      code: 2,
      err: expect.stringContaining('Usage:'),
    });
  }
  expect((await run('--help')).code).toBe(0);
});

test('the CLI finds the server on its data folder, and a second server there is refused', async () => {
  const { cwd, run } = await project();
  const server = await serve({ cwd });
  expect(server.output).toMatch(/model +fake-deterministic.*readproofd +embedded.*DynamoDB.*ask 1001/s);
  await run('ask', '1', question);
  expect(
    (await fetch(`${server.url}/tickets/1`, { headers: { authorization: `Bearer ${server.token}` } })).status,
  ).toBe(200);
  expect(await cli(['serve'], { cwd, env: { PORT: '0' } })).toMatchObject({
    code: 1,
    err: expect.stringContaining(`The server at ${server.url} is using data`),
  });
  const token = (await run('token', 'create', 'desk', '--scope', 'ask')).out.trim();
  expect(await cli(['doctor'], { cwd, env: { SUPPORT_API_TOKEN: token } })).toMatchObject({
    code: 1,
    out: expect.stringMatching(/FAIL +token/),
  });
  expect(await server.stop()).toEqual([0, null]);
  expect(readFileSync(join(cwd, 'data/log.jsonl'), 'utf8')).not.toContain(server.token);
});

test('a service that was configured and does not answer is an error, never a fallback', async () => {
  const { cwd } = await project();
  const nowhere = `http://127.0.0.1:${await freePort()}`;
  const settings = [
    { READPROOF_SERVER_URL: nowhere },
    { OLLAMA_HOST: nowhere, SUPPORT_FAKE_MODEL: '0' },
    { OLLAMA_HOST: nowhere, OLLAMA_MODEL: 'm', SUPPORT_FAKE_MODEL: '0' },
  ];
  for (const env of settings) {
    expect(await cli(['serve'], { cwd, env: { PORT: '0', ...env } })).toMatchObject({
      code: 1,
      err: expect.stringContaining('did not answer'),
    });
  }
});

test('the scenario passes, and leaves the checkout untouched', async () => {
  const snapshot = () => [
    readdirSync(packagePath()),
    readFileSync(packagePath('context/samples/refunds.md'), 'utf8'),
    existsSync(packagePath('data')),
  ];
  const before = snapshot();
  const { code, out } = await exec(process.execPath, ['--import', 'tsx', 'lib/cli/scenario.ts'], {
    cwd: packagePath(),
  });
  expect([code, out.trim().split('\n').at(-1), snapshot()]).toEqual([0, 'All 10 steps passed.', before]);
});
