// The reference agent's own test assertions, on our policies and on its.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { packagePath } from '../../lib/core/package-root.ts';
import { merkleRoot } from '../../lib/evidence/merkle.ts';
import { needsShared, samples, scratch, seedPolicies, shorterWindow } from '../support/files.ts';
import { exec } from '../support/processes.ts';
import { bytes, product, question } from '../support/product.ts';
import { goVerifier, needsGoVerifier } from '../support/readproofd.ts';

let p;
let first;
beforeAll(async () => {
  p = await product({ setUp: false });
});

const readproofGet = async (path) =>
  (
    await fetch(`${p.readproofd.url}/v1/${path}`, {
      headers: { authorization: `Bearer ${p.readproofd.key}` },
    })
  ).json();

test('setup registers three resources with their freshness, creates tone@prod, and is idempotent', async () => {
  await p.api.call('setup', {});
  const tags = () => readproofGet('tags?uri=readproof://acme/policies/tone');
  const before = await tags();
  expect(before.tags).toMatchObject([{ tag: 'prod' }]);
  expect((await readproofGet('resources')).resources.map(({ policy }) => policy)).toEqual([
    { strategy: 'require_fresh' },
    { strategy: 'allow_stale', max_age_seconds: 3600 },
    { strategy: 'require_fresh' },
  ]);
  expect((await p.api.call('setup', {})).items.some(({ registered }) => registered)).toBe(false);
  expect(await tags()).toEqual(before);
});

test('ask commits a manifest of three entries in mount order, the third by tag', async () => {
  first = await p.api.ask('1001', question);
  const { entries, run_id } = await readproofGet(`manifests?target=${first.manifest_id}`);
  expect(run_id).toMatch(/^ticket-1001-\w+$/);
  expect(entries.map(({ uri, ref }) => [uri.split('/').at(-1), ref])).toEqual([
    ['refunds', undefined],
    ['shipping', undefined],
    ['tone', 'prod'],
  ]);
});

test('the prompt is the style and instruction, then each document under its header, then the question', () => {
  const [system, user] = p.ollama.requests()[0].messages;
  const documents = first.entries.map(
    ({ uri, content_hash }) =>
      `### ${uri} (${content_hash.slice(0, 19)})\n${samples[`${uri.split('/').at(-1)}.md`]}\n`,
  );
  expect(system.content.startsWith(`${samples['tone.md']}\nUse only the policies`)).toBe(true);
  expect(user.content).toBe(`${documents.join('')}### The customer asks\n> ${question}`);
});

test("an edit gives exactly one changed entry, and our diff is readproofd's", async () => {
  p.edit('refunds.md', shorterWindow);
  const second = await p.api.ask('1002', question);
  const { entries } = await p.api.call('diff', { a: '1001', b: '1002' });
  expect(entries.map(({ status }) => status)).toEqual(['changed', 'unchanged', 'unchanged']);
  expect(entries[0].source_revision_a).not.toBe(entries[0].source_revision_b);
  expect(Date.parse(entries[0].observed_at_a)).toBeLessThan(Date.parse(entries[0].observed_at_b));
  expect(entries).toEqual(
    (await readproofGet(`diff?a=${first.manifest_id}&b=${second.manifest_id}`)).entries,
  );
});

test('replay returns the old bytes while the source has the new ones', async () => {
  const { verified, entries } = await p.api.call('replay', { ticket: '1001' });
  const { content_hash, content } = await p.api.call('policy', { name: 'refunds' });
  expect([verified, entries[0].content, entries[0].live_hash, content]).toEqual([
    true,
    samples['refunds.md'],
    content_hash,
    shorterWindow,
  ]);
});

test('editing the style leaves its snapshot as it was, while the refund entry moves', async () => {
  p.edit('tone.md', 'Shout.\n');
  const { entries } = await p.api.ask('1003', question);
  expect(entries[2].snapshot_id).toBe(first.entries[2].snapshot_id);
  expect(entries[0].snapshot_id).not.toBe(first.entries[0].snapshot_id);
});

test("the bundle's subject is the Merkle root of its entries", async () => {
  const { subject, predicate } = await p.api.call('evidence', { ticket: '1001' });
  expect(subject).toEqual([
    { name: first.manifest_id, digest: { sha256: await merkleRoot(predicate.entries) } },
  ]);
});

test('the Go verifier accepts our file, and rejects it with one byte flipped', async (context) => {
  needsGoVerifier(context);
  const evidence = await p.api.call('evidence', { ticket: '1001', content: true });
  const flipped = structuredClone(evidence);
  const content = Buffer.from(flipped.predicate.entries[0].content_b64, 'base64');
  content[20] ^= 1;
  flipped.predicate.entries[0].content_b64 = content.toString('base64');
  const folder = scratch({
    good: bytes(evidence),
    bare: bytes(await p.api.call('evidence', { ticket: '1001' })),
    bad: bytes(flipped),
  });
  const verdict = async (file, ...flags) =>
    (
      await exec(
        goVerifier,
        ['--server', p.readproofd.url, 'evidence', 'verify', join(folder, file), ...flags],
        { cwd: folder, env: { READPROOF_API_KEY: p.readproofd.key } },
      )
    ).code;
  expect([
    await verdict('good'),
    await verdict('good', '--offline'),
    await verdict('bare'),
    await verdict('bad'),
  ]).toEqual([0, 0, 0, 1]);
});

test("the repository's own policies were never touched", () => {
  for (const [name, text] of Object.entries(samples))
    expect(readFileSync(packagePath('context/samples', name), 'utf8')).toBe(text);
});

test("on the reference agent's policies, the hashes and Merkle roots are its own", async (context) => {
  needsShared(context);
  const files = seedPolicies();
  const seed = await product({ files });
  const hashes = async (ticket) =>
    (await seed.api.ask(ticket, question)).entries.map(({ content_hash }) => content_hash.slice(7, 19));
  expect(await hashes('1001')).toEqual(['72be2c034713', 'e8178eaf5ca5', 'c04b1f6dbc3c']);
  expect((await seed.api.call('show', { ticket: '1001' })).answer).toContain('within 30 days');
  seed.edit('refunds.md', files['refunds.md'].replace('within 30 days', 'within 14 days'));
  seed.edit('tone.md', `${files['tone.md']}\nAlways open with a one-line summary of the decision.\n`);
  await seed.api.call('promote', { name: 'tone' });
  expect(await hashes('1002')).toEqual(['3117512b66c3', 'e8178eaf5ca5', '8ed369c0dc9b']);

  const { merkle, entries } = (await seed.api.call('evidence', { ticket: '1001' })).predicate;
  expect(merkle.root).toBe('72823f66e1a4ccd6ac6c9da8738bee153c6399fdf19726b34fe18e0a8adf91ee');
  expect(
    await merkleRoot(entries.map((entry) => ({ ...entry, uri: entry.uri.replace('readproof:', 'ctx:') }))),
  ).toMatch(/^e8d8572c0d97/);
});
