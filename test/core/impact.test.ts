import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { revisionsBetween } from '../../lib/grounding/revision.ts';
import { needsShared, samples, shared, sharedText, shorterWindow } from '../support/files.ts';
import { end, part, quoting, saying } from '../support/ollama.ts';
import { bytes, product, question } from '../support/product.ts';
import { nameOf } from '../support/proxy.ts';

const revision = (policy, version) =>
  sharedText(
    `basecamp/${policy}/${readdirSync(shared('data/basecamp', policy)).find((file) => file.startsWith(version))}`,
  );

async function recalled(p, query) {
  const items = [];
  for await (const page of p.api.pages('recall', query)) items.push(...page.items);
  return items;
}
const tickets = (items) => items.map(({ ticket }) => ticket).sort();
const marked = (items) => tickets(items.filter(({ affected }) => affected));

async function answerAll(p, answers) {
  for (const [ticket, [asked, text]] of Object.entries(answers)) {
    p.ollama.reply = text ? saying(text) : quoting;
    const { status, citations } = await p.api.ask(ticket, asked);
    expect([ticket, status, citations.length > 0]).toEqual([ticket, 'answered', true]);
  }
}

async function preview(p, name, draft, max_calls) {
  const { id } = await p.api.call('startPreview', { name, max_calls }, bytes(draft));
  await p.idle();
  return p.api.call('preview', { id });
}

test('hey-refund from v2 to v3 marks the answers about the 90-day rule and no others', async (context) => {
  needsShared(context);
  const p = await product({ files: { 'refund.md': revision('hey-refund', 'v2') } });
  await answerAll(p, {
    quoted: ['When is my address recycled?'],
    reworded: [
      'Could a stranger get my address?',
      'After a refund in your first year, we free the address for someone else after ninety days.',
    ],
    data: ['How long is my data safe?', 'We keep your data for 60 days, and then delete it.'],
    downtime: ['Do I get credit for extended downtime?'],
    work: ['We forgot to remove a user. Can the email address be re-used?'],
    annual: ['Do you sell subscriptions on an annual basis?'],
  });
  expect((await preview(p, 'refund', revision('hey-refund', 'v2'))).changed).toBe(0);
  expect(tickets((await preview(p, 'refund', revision('hey-refund', 'v3'))).items)).toContain('quoted');
  p.edit('refund.md', revision('hey-refund', 'v3'));
  const items = await recalled(p, { name: 'refund' });
  expect([items.length, marked(items)]).toEqual([6, ['quoted', 'reworded']]);
  expect(items.find(({ affected }) => affected).changes).toEqual([
    { before: expect.stringContaining('90 days'), after: expect.stringContaining('30 days') },
  ]);
});

test('cancellation from v4 to v5 marks no answer about a rule', async (context) => {
  needsShared(context);
  const p = await product({ files: { 'cancel.md': revision('cancellation', 'v4') } });
  await answerAll(p, {
    typo: ['What happens then?', 'The account will then be canceled automatically and become inaccessible.'],
    paid: ['Can I keep using my paid HEY account until the period expires?'],
    backups: ['When is content deleted from servers and backups?'],
    frozen: ['What about frozen accounts with billing failures?'],
    owner: ['Can anyone else request it, who is not the owner?'],
  });
  p.edit('cancel.md', revision('cancellation', 'v5'));
  const items = await recalled(p, { name: 'cancel' });
  expect([items.length, marked(items)]).toEqual([5, []]);
});

test.each([
  [
    'rewrapped, with other line ends',
    'Gold:\r\n- two\r\n  bags\r\n\r\nSilver:\r\n- one bag\r\n\r\nIt is **refundable**.',
    [],
  ],
  ['reordered', 'It is refundable.\n\nGold:\n- two bags\n\nSilver:\n- one bag', []],
  [
    'with its values swapped',
    'Gold:\n- one bag\n\nSilver:\n- two bags\n\nIt is refundable.',
    ['one bag', 'two bags'],
  ],
  [
    'with a prefix that reverses a word',
    'Gold:\n- two bags\n\nSilver:\n- one bag\n\nIt is unrefundable.',
    ['It is refundable.'],
  ],
])('a policy %s changes the passages that it should', (_, text, changed) => {
  const revisions = revisionsBetween(
    { text: 'Gold:\n- two bags\n\nSilver:\n- one bag\n\nIt is refundable.' },
    { text },
  );
  expect(revisions.flatMap(({ before }) => before?.text ?? []).sort()).toEqual(changed);
});

test('recall minds rollbacks and unpromoted edits, takes a version and dates, pages, and never scans', async () => {
  const p = await product({ watched: true });
  const calls = new Set();
  p.onCall = (call) => void calls.add(nameOf(call));
  const old = [];
  for (const ticket of ['a1', 'a2', 'a3']) old.push(await p.api.ask(ticket, question));
  p.edit('tone.md', 'Be brief.');
  expect(await recalled(p, { name: 'tone' })).toEqual([]);
  await p.api.call('promote', { name: 'tone' });
  for (const ticket of ['a4', 'a5']) await p.api.ask(ticket, question);
  p.edit('refunds.md', shorterWindow);
  await p.api.ask('b1', question);

  const before = ['a1', 'a2', 'a3', 'a4', 'a5'];
  for (const limit of [1, 2, 25])
    expect(marked(await recalled(p, { name: 'refunds', limit }))).toEqual(before);
  expect(tickets(await recalled(p, { name: 'refunds', from: old[1].asked_at, to: old[2].asked_at }))).toEqual(
    ['a2', 'a3'],
  );
  expect(await recalled(p, { name: 'refunds', to: '2020-01-01' })).toEqual([]);
  p.edit('refunds.md', samples['refunds.md']);
  expect(marked(await recalled(p, { name: 'refunds' }))).toEqual(['b1']);
  for (const version of [old[0].entries[0].content_hash.slice(7, 19), old[2].entries[0].snapshot_id]) {
    const items = await recalled(p, { name: 'refunds', version });
    expect([tickets(items), marked(items)]).toEqual([before, []]);
  }
  await expect(recalled(p, { name: 'refunds', version: 'ffffff' })).rejects.toMatchObject({
    code: 'not_found',
  });
  expect(calls).not.toContain('Scan');
});

test("recall's CSV keeps a formula as text", async () => {
  const p = await product();
  await p.api.ask('1', '=HYPERLINK("x"); refund for what I bought, é?');
  p.edit('refunds.md', shorterWindow);
  await p.cli('recall', 'readproof://acme/policies/refunds', '--csv', 'out.csv');
  const csv = readFileSync(join(p.folder, 'out.csv'), 'utf8');
  expect(csv).toMatch(
    /^\ufeff"ticket",.*"yes",.*"'=HYPERLINK\(""x""\); refund for what I bought, é\?".*30 days.*14 days.*\r\n$/s,
  );
});

test('a preview tries the likeliest questions first, within its cap, and writes no ticket', async () => {
  const p = await product();
  await p.api.ask('refund', question);
  for (const asked of ['When do you ship?', 'Is there express delivery?', 'Do I get a tracking email?'])
    await p.api.ask('other', asked);
  const before = p.ollama.bodies.length;
  expect(await preview(p, 'refunds', shorterWindow, 3)).toMatchObject({
    total: 1,
    items: [{ ticket: 'refund', differs: ['figures', 'passages'] }],
  });
  expect(p.ollama.bodies.length - before).toBe(2);
  expect(await preview(p, 'refunds', shorterWindow)).toMatchObject({ status: 'done', done: 4, changed: 1 });
  expect((await p.api.call('list', {})).items).toHaveLength(4);
  expect((await p.api.call('history', { name: 'refunds' })).items).toHaveLength(1);
});

test('mere rewording by the model is no change, and --fail-on-change exits by that', async () => {
  const p = await product();
  await p.api.ask('1', question);
  p.edit('draft.txt', `${samples['refunds.md']}\nThank you for shopping with us.\n`);
  const wordings = [
    'You have 30 days for a refund.',
    'You bought them 20 days ago, and our thirty-day refund window is open.',
  ];
  p.ollama.reply = (response) => saying(wordings[p.ollama.bodies.length % 2])(response);
  expect(await p.cli('preview', 'refunds', 'draft.txt', '--fail-on-change')).toMatchObject({
    code: 0,
    out: expect.stringContaining('0 of 1'),
  });
  p.edit('draft.txt', shorterWindow);
  expect(await p.cli('preview', 'refunds', 'draft.txt', '--fail-on-change')).toMatchObject({
    code: 1,
    out: expect.stringMatching(/CURRENT +\| DRAFT\n\[answered.*\| \[held/),
  });
});

test('a preview in which the model finishes neither side fails, and does not report no change', async () => {
  const p = await product({ env: { SUPPORT_RETRY_MS: '20' } });
  await p.api.ask('1', question);
  p.ollama.reply = (response) => response.end(part('You') + end('length'));
  const { id } = await p.api.call('startPreview', { name: 'refunds' }, bytes(shorterWindow));
  await expect.poll(async () => (await p.api.call('preview', { id })).status).toBe('failed');
});
