import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Client } from '../../lib/api/client.ts';
import { product, question } from '../support/product.ts';

const outcome = (client) =>
  client.call('me', {}).then(
    ({ name }) => name,
    ({ code }) => code,
  );

test('a token is stored hashed, never logged, and dies after it is revoked even where it was in use', async () => {
  const p = await product({ env: { SUPPORT_RETRY_MS: '50' } });
  const [old, next] = [
    await p.api.call('createToken', { name: 'desk', scopes: ['ask'] }),
    await p.api.call('createToken', { name: 'desk', scopes: ['ask'] }),
  ];
  const [before, after] = [old, next].map(({ token }) => new Client({ url: p.url, token }));
  await before.ask('1', question);
  expect(await outcome(before)).toBe('desk');
  await p.api.call('revokeToken', { name: old.id });
  await expect.poll(() => outcome(before)).toBe('unauthorized');
  expect((await after.call('show', { ticket: '1' })).status).toBe('answered');
  const kept = JSON.stringify([await p.items(), await p.api.call('tokens', {})]) + p.log();
  expect(
    [old.token.slice(-64), next.token.slice(-64), p.token].filter((secret) => kept.includes(secret)),
  ).toEqual([]);
});

test('a token widened in the table stops working', async () => {
  const p = await product();
  const desk = await p.as('desk', 'ask');
  await p.putItem({ ...(await p.items()).find(({ pk }) => pk === 'TOKENS'), scopes: ['admin'] });
  expect(await outcome(desk)).toBe('unauthorized');
});

test('the embedded services refuse a caller that lacks their credential, and their files are private', async () => {
  const p = await product();
  const scan = await fetch(p.stack.aws.url, {
    method: 'POST',
    headers: { 'x-amz-target': 'DynamoDB_20120810.ListTables' },
    body: '{}',
  });
  expect([scan.status, (await fetch(`${p.stack.aws.url}/evidence/x`)).status]).toEqual([403, 403]);
  for (const part of ['secrets.json', 'keys', 'dynamodb', 's3', 'log.jsonl'])
    expect(statSync(join(p.data, part)).mode & 0o077, part).toBe(0);
});
