import { expect, test } from 'vitest';
import { limits } from '../../lib/core/limits.ts';
import { readPolicyFolder } from '../../lib/services/policy-folder.ts';
import { declare, scratch } from '../support/files.ts';
import { saying } from '../support/ollama.ts';
import { bytes, product, question, verifiedExport } from '../support/product.ts';

const lambdaReplyBytes = 6 * 1024 * 1024;
const named = (count) => Array.from({ length: count }, (_, index) => ({ name: `p${index}`.padEnd(64, 'x') }));

test('at every limit at once, no item outgrows DynamoDB and no reply outgrows Lambda', async () => {
  const policies = named(limits.policies);
  // Quotes and line ends are what JSON makes longest.
  const documentOf = (name, line) =>
    `${name} rule: 30 days.\n\n`.padEnd(Math.floor(limits.policyBytes / limits.policies), line);
  const files = Object.fromEntries(policies.map(({ name }) => [`${name}.md`, documentOf(name, '"a"\n')]));
  const longest = '"\u0001'.repeat(limits.questionBytes / 2);
  const wrong =
    `${policies.map(({ name }) => `${name} rule: 30 days.`).join('\n\n')}${'\n\nPay $7.'.repeat(99)}`.padEnd(
      limits.answerBytes,
      '"\u0001',
    );
  const p = await product({
    files: { ...files, 'policies.json': declare(policies, 'n'.repeat(64)) },
    model: { reply: saying(wrong) },
  });
  const ticket = 't'.repeat(64);

  const first = await p.api.ask(ticket, longest);
  expect([first.citations.length, first.hold_reasons.length]).toEqual([limits.citations, limits.holdReasons]);
  for (const { name } of policies) p.edit(`${name}.md`, documentOf(name, '"\\\n'));
  for (let more = 0; more < 8; more++) await p.api.ask(ticket, longest);
  await p.idle();
  expect((await verifiedExport(p.api, ticket)).verified).toBe(true);

  const paths = [
    '/tickets?limit=100',
    `/tickets/${ticket}/replay`,
    `/tickets/${ticket}/evidence?content=true`,
    `/diff?a=${ticket}@${first.answer_id}&b=${ticket}`,
  ];
  for (const path of paths) {
    const response = await p.http(path);
    const wrapped = Buffer.byteLength(JSON.stringify({ body: await response.text() }));
    expect([path, response.status, wrapped < lambdaReplyBytes]).toEqual([path, 200, true]);
  }
  const pages = [];
  for await (const { items } of p.api.pages('list', { limit: 100 })) pages.push(items.length);
  expect([pages.length > 1, pages.reduce((sum, length) => sum + length)]).toEqual([true, 9]);
});

test('past a limit, the refusal names it', async () => {
  const p = await product();
  await expect(p.api.ask('1', 'é'.repeat(limits.questionBytes / 2 + 1))).rejects.toMatchObject({
    code: 'limit_exceeded',
    message: expect.stringContaining('32768'),
  });
  await expect(p.api.ask('1', 'x'.repeat(limits.requestBytes))).rejects.toThrow(/4194304/);
  const nearlyAll = 'x'.repeat(limits.policyBytes - 10);
  await expect(p.api.call('publish', { name: 'refunds' }, bytes(nearlyAll))).rejects.toThrow(
    /limit of 1048576/,
  );
  p.edit('refunds.md', nearlyAll);
  await expect(p.api.ask('1', question)).rejects.toThrow(/limit of 1048576/);
  expect(() => readPolicyFolder(scratch({ 'policies.json': declare(named(101)) }))).toThrow(
    /limit of 100 policies/,
  );
  expect(p.ollama.bodies).toEqual([]);
});

test('a ticket takes its thousandth answer and refuses the next, but still serves a repeat', async () => {
  const p = await product();
  await p.putItem({ pk: 'TICKET#1', sk: 'COUNT', n: limits.answersPerTicket - 1 });
  const last = await p.api.ask('1', question, { idempotencyKey: 'last' });
  for (const _ of [1, 2]) await expect(p.api.ask('1', 'More?')).rejects.toThrow(/limit of 1000 answers/);
  expect((await p.api.ask('1', question, { idempotencyKey: 'last' })).answer_id).toBe(last.answer_id);
});
