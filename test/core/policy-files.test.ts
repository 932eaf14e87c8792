import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { hashOf } from '../../lib/core/bytes.ts';
import { readPolicyFolder } from '../../lib/services/policy-folder.ts';
import { declare, samples, scratch } from '../support/files.ts';
import { product, question } from '../support/product.ts';

const text = `${samples['refunds.md']}\n退款 Возврат استرداد 🎧\n`;
const sentence = 'You can get a refund on anything you bought, within 30 days of its delivery.';

test('however a policy was saved, the answer is the same, its hash is of the raw bytes, and so is its citation', async () => {
  const p = await product();
  const saved = [
    ['utf-8', Buffer.from(text)],
    ['utf-8', Buffer.from(`\ufeff🎧 é\n\n${text}`)],
    ['utf-8', Buffer.from(text.replaceAll('\n', '\r\n'))],
    ['utf-8', Buffer.from(`---\ntitle: Refund within 90 days, bought or not\n---\n${text}`)],
    ['utf-16le', Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['utf-16be', Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  ];
  for (const [encoding, bytes] of saved) {
    p.edit('refunds.md', bytes);
    const { answer, entries, citations } = await p.api.ask('1', question);
    const [{ start, end }] = citations;
    const [{ content, cited }] = (await p.api.call('replay', { ticket: '1' })).entries;
    expect([
      answer.split('\n')[0],
      new TextDecoder(encoding).decode(bytes.subarray(start, end)),
      content.slice(cited[0].start, cited[0].end),
    ]).toEqual([sentence, sentence, sentence]);
    expect(entries[0].content_hash).toBe(await hashOf(bytes));
  }
});

test('without policies.json, every Markdown or text file is a policy, in name order', async () => {
  const files = {
    'b Refund Rules.MD': text,
    'a.txt': 'A.',
    'Délais.markdown': 'D.',
    '退款.md': '退款。',
    '.hidden.md': '',
    '~$lock.md': '',
    'logo.png': '',
  };
  const { api } = await product({ files });
  const { items } = await api.call('policies', {});
  expect(items.map(({ name }) => name)).toEqual([
    'delais',
    'a',
    'b-refund-rules',
    expect.stringMatching(/^policy-\w{8}$/),
  ]);
  expect((await api.ask('1', question)).answer).toContain(sentence);
});

test('a declared policy is found under .MD, or at a file with spaces in its path', () => {
  const manifest = `\ufeff${declare([{ name: 'refunds' }, { name: 'terms', file: 'our docs/Terms of sale.md' }])}\r\n`;
  const { policies } = readPolicyFolder(scratch({ 'policies.json': manifest, 'Refunds.MD': text }));
  expect(policies.map(({ file }) => basename(file))).toEqual(['Refunds.MD', 'Terms of sale.md']);
});

test.each([
  ['{ "name": "a", }', /:4:\d+: not JSON/],
  ['{ "name": "a b" }', /:4:15: policies\[1\]\.name: must be/],
  ['{ "name": "first" }', /:4:15: .*"first" is used twice/],
  ['{ "name": "a", "freshnes": "allow_stale" }', /:4:5: policies\[1\]: .*freshnes/],
  ['{ "name": "a", "freshness": "allow_stale" }', /:4:33: .*needs max_age_seconds/],
  ['{ "name": "a", "freshness": "allow_stale", "max_age_seconds": 0 }', /policies\[1\]\.max_age_seconds/],
  [
    '{ "name": "a", "freshness": "allow_stale", "max_age_seconds": 9, "tag": "prod" }',
    /policies\[1\]\.tag: cannot go with allow_stale/,
  ],
  [
    '{ "name": "a", "source": { "kind": "http", "http": { "url": "https://me:pw@example.com/a" } } }',
    /no credentials/,
  ],
])('the mistake in %s is reported with its place', (line, message) => {
  const manifest = `{ "namespace": "acme",\n  "policies": [\n    { "name": "first" },\n    ${line}\n] }`;
  expect(() => readPolicyFolder(scratch({ 'policies.json': manifest }))).toThrow(message);
});
