import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { openReadproof } from '../../lib/services/readproof.ts';
import { shorterWindow } from '../support/files.ts';
import { product, question, verifiedExport } from '../support/product.ts';

let p;
const lines = [];

/** As the reference agent answers a ticket, and logs it. */
async function referenceAsk(ticket, answer, at) {
  const readproof = openReadproof({
    endpoint: p.readproofd.url,
    apiKey: async () => p.readproofd.key,
    timeoutMs: 5000,
  });
  const run_id = `ticket-${ticket}`;
  await readproof.startRun(run_id);
  for (const name of ['refunds', 'shipping', 'tone@prod'])
    await readproof.mount(run_id, `readproof://acme/policies/${name}`);
  const { manifest_id, entries } = await readproof.commit(run_id);
  const listed = entries.map(({ uri, ref, snapshot_id, content_hash }) => ({
    uri,
    ref,
    snapshot_id,
    content_hash,
  }));
  lines.push(
    JSON.stringify({
      ticket,
      question: `${question} é`,
      answer,
      model: 'llama3.2',
      manifest_id,
      run_id,
      entries: listed,
      at,
    }),
  );
}

beforeAll(async () => {
  p = await product();
  await referenceAsk('1001', 'Yes, you have 30 days for a refund.', '2026-08-21T09:57:04.512Z');
  p.edit('refunds.md', shorterWindow);
  await referenceAsk('1002', 'No, a refund is possible for 14 days.', '2026-08-22T10:00:00.000Z');
  await referenceAsk('1003', 'No.', '2026-08-23T10:00:00.000Z');
});

const importing = async (data) => {
  p.edit('tickets.jsonl', data);
  const { code, out, err } = await p.cli('import', 'tickets.jsonl', '--json');
  return { code, totals: JSON.parse(out), bad: err.match(/^line \d+/gm)?.sort() };
};

test('import reports each bad line by number and takes the rest', async () => {
  const torn = Buffer.from(lines[2]).subarray(0, lines[2].indexOf('é') + 1);
  const bad = [
    lines[2].replace(/manifest_\w{26}/, 'manifest_gone'),
    lines[2].replace('policies/refunds', 'policies/other'),
    '{"ticket":"a b"}',
  ];
  const data = Buffer.concat([
    Buffer.from(`${lines[0]}\n\n`),
    torn,
    Buffer.from(`\n${bad.join('\n')}\n${lines[1]}`),
  ]);
  expect(await importing(data)).toEqual({
    code: 1,
    totals: { imported: 2, present: 0, erased: 0, unanswered: 0, refused: 4 },
    bad: ['line 3', 'line 4', 'line 5', 'line 6'],
  });
});

test('imported tickets show, replay, diff and recall, and their receipts claim nothing about the request', async () => {
  expect(await p.api.call('show', { ticket: '1001' })).toMatchObject({
    question: `${question} é`,
    at: '2026-08-21T09:57:04.512Z',
    manifest: { matches: true },
  });
  expect((await p.api.call('replay', { ticket: '1001' })).verified).toBe(true);
  expect(await p.api.call('diff', { a: '1001', b: '1002' })).toMatchObject({
    causes: ['policy'],
    unknown: ['model', 'prompt'],
  });
  expect((await p.api.call('recall', { name: 'refunds' })).items).toMatchObject([
    { ticket: '1001', affected: true },
  ]);
  const { verified, receipt, checks } = await verifiedExport(p.api, '1001');
  expect([verified, checks.at(-1).state]).toEqual([true, 'skipped']);
  expect(receipt).toMatchObject({
    imported_at: expect.any(String),
    prompt: null,
    commitments: { request: null },
    model: { digest: null },
  });
});

test('a second import, however the file was saved, adds nothing twice and brings no erased ticket back', async () => {
  await p.api.call('erase', { ticket: '1002' });
  const saved = `\ufeff${[lines[0], lines[1], lines[2].replace('"1003"', '"1002"')].join('\r\n')}\r\n`;
  for (const encoding of ['utf8', 'utf16le']) {
    expect(await importing(Buffer.from(saved, encoding))).toEqual({
      code: 0,
      totals: { imported: 0, present: 1, erased: 2, unanswered: 0, refused: 0 },
    });
  }
});

test('export writes the same fields for a date range, and they import as already there', async () => {
  await p.api.ask('new', question);
  const { out } = await p.cli('export', '--from', '2026-08-21', '--to', '2026-08-21');
  expect(
    out
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([JSON.parse(lines[0])]);
  await p.cli('export', '--out', 'all.jsonl');
  expect((await importing(readFileSync(join(p.folder, 'all.jsonl')))).totals).toEqual({
    imported: 0,
    present: 2,
    erased: 0,
    unanswered: 1,
    refused: 0,
  });
});

test('export writes a folder of evidence that one verify checks', async () => {
  await p.cli('export', '--evidence', 'audit/all', '--with-content');
  await p.cli('key', '--out', 'key.pem');
  expect(await p.cli('verify', 'audit', '--key', 'key.pem')).toMatchObject({
    code: 0,
    out: expect.stringContaining('3 files verified, 0 failed'),
  });
  const path = join(p.folder, 'audit/all', readdirSync(join(p.folder, 'audit/all')).sort()[0]);
  writeFileSync(path, readFileSync(path, 'utf8').replace('30 days', '365 days'));
  expect(await p.cli('verify', 'audit', '--key', 'key.pem')).toMatchObject({
    code: 1,
    out: expect.stringMatching(/FAIL +all.1001@.*2 files verified, 1 failed/s),
  });
});
