import { createHash } from 'node:crypto';
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listen } from '../../lib/local/http.ts';
import { atEnd, declare, samples, scratch, shorterWindow } from '../support/files.ts';
import { bytes, product, question } from '../support/product.ts';
import { proxy } from '../support/proxy.ts';
import { readproofd, realReadproofd } from '../support/readproofd.ts';

const troubles = ({ items }) =>
  items.flatMap(({ findings }) => findings).filter(({ state }) => state !== 'ok');

test('setup is safe to run several times at once', async () => {
  const { api } = await product({ setUp: false });
  const results = await Promise.all([1, 2, 3].map(() => api.call('setup', {})));
  expect(results.flatMap(troubles)).toEqual([]);
  expect((await api.call('history', { name: 'tone' })).items).toMatchObject([
    { tags: ['prod'], events: [{ confirmed: true }] },
  ]);
});

test('setup shows both sides of a registration that differs from its declaration', async () => {
  const p = await product();
  p.edit('policies.json', samples['policies.json'].replace('3600', '60'));
  await p.restart();
  const { code, out } = await p.cli('setup');
  expect([code, out]).toEqual([
    1,
    expect.stringMatching(/Declared as .*max age 60s.* registered as .*max age 3600s/),
  ]);
});

test("another folder under the same namespace is refused, not answered from the first one's text", async () => {
  const first = await product();
  const second = await product({ server: first.readproofd });
  await expect(second.api.ask('1', question)).rejects.toMatchObject({ code: 'registration_differs' });
});

test('promote records who moved the tag and from what, and never moves it to text that ask would refuse', async () => {
  const p = await product();
  const [original] = (await p.api.call('history', { name: 'tone' })).items;
  p.edit('tone.md', ' \n');
  await expect(p.api.call('promote', { name: 'tone' })).rejects.toThrow(/"tone" is empty/);
  const [emptied] = (await p.api.call('history', { name: 'tone' })).items;
  p.edit('tone.md', 'Be brief.\n');
  await expect(p.api.call('promote', { name: 'tone', snapshot_id: emptied.snapshot_id })).rejects.toThrow(
    /"tone" is empty/,
  );
  for (const snapshot_id of ['snap_none', (await p.api.ask('1', question)).entries[0].snapshot_id]) {
    await expect(p.api.call('promote', { name: 'tone', snapshot_id })).rejects.toMatchObject({
      code: 'not_found',
    });
  }
  await (await p.as('lead', 'admin')).call('promote', { name: 'tone' });
  expect((await p.api.call('promote', { name: 'tone' })).moved).toBe(false);
  expect((await p.api.call('history', { name: 'tone' })).items).toMatchObject([
    { tags: ['prod'], events: [{ by: 'lead', from: original.content_hash }] },
    { tags: [], events: [] },
    { tags: [], content_hash: original.content_hash },
  ]);
});

test('publish writes the file, and says when answers will pick it up', async () => {
  const p = await product();
  const effect = async (name) => (await p.api.call('publish', { name }, bytes('New text.\r\n'))).effect;
  expect([await effect('refunds'), await effect('shipping'), await effect('tone')]).toEqual([
    'The next answer uses it.',
    expect.stringMatching(/^Answers pick it up at 20.*cached copy expires/),
    expect.stringContaining('promote tone'),
  ]);
  expect(readFileSync(join(p.folder, 'refunds.md'), 'utf8')).toBe('New text.\r\n');
  expect((await p.api.call('history', { name: 'shipping' })).items).toMatchObject([
    { snapshot_id: null, mounted: false },
    { mounted: true },
  ]);
});

test.each([
  ['empty', Buffer.from('\ufeff\r\n'), /is empty/],
  ['only front matter', Buffer.from('---\ntitle: Refunds\n---\n'), /is empty/],
  ['binary', Buffer.from('PK\x03\x04\0\0'), /is binary/],
  ['UTF-16 with no BOM', Buffer.from('Refunds', 'utf16le'), /no byte order mark/],
  ['Latin-1', Buffer.from('Délai', 'latin1'), /neither UTF-8/],
])('a document that is %s is refused by name at publish, which changes nothing', async (_, data, why) => {
  const p = await product();
  await expect(p.api.call('publish', { name: 'refunds' }, data)).rejects.toThrow(
    new RegExp(`"refunds" .*${why.source}`),
  );
  expect(readFileSync(join(p.folder, 'refunds.md'), 'utf8')).toBe(samples['refunds.md']);
});

test('a bad copy that readproofd has cached is refused with the time at which it expires', async () => {
  const p = await product({ files: { ...samples, 'shipping.md': '' } });
  p.edit('shipping.md', samples['shipping.md']);
  await expect(p.api.ask('1', question)).rejects.toThrow(
    /"shipping" is empty.*keeps this copy until 20\d\d-/,
  );
});

test("a missing source is the policy's fault, and doctor names the mend", async () => {
  const p = await product();
  rmSync(join(p.folder, 'refunds.md'));
  await expect(p.api.ask('1', question)).rejects.toMatchObject({
    code: 'policy_source_unavailable',
    message: expect.stringContaining('"refunds"'),
  });
  p.ollama.models = [];
  const { code, out } = await p.cli('doctor');
  expect([code, out]).toEqual([
    1,
    expect.stringMatching(
      /FAIL +policy refunds.*-> Check that the document exists.*FAIL +model.*-> Pull the model/s,
    ),
  ]);
});

test('a document that is a symbolic link is read through it', async () => {
  const p = await product({ setUp: false });
  p.edit('current.txt', shorterWindow);
  rmSync(join(p.folder, 'refunds.md'));
  symlinkSync('current.txt', join(p.folder, 'refunds.md'));
  await p.api.call('setup', {});
  expect((await p.api.ask('1', question)).answer).toContain('14 days');
});

test('an http source works as declared and refuses publish', async () => {
  const origin = await listen(
    async ({ headers }, response) =>
      void response.writeHead(headers.authorization === 'Bearer s3cret' ? 200 : 401).end(shorterWindow),
  );
  atEnd(origin.close);
  const source = {
    kind: 'http',
    http: { url: `${origin.url}/refunds`, headers: { Authorization: 'Bearer s3cret' } },
  };
  const { api } = await product({ files: { 'policies.json': declare([{ name: 'refunds', source }]) } });
  expect(troubles(await api.call('setup', {}))).toEqual([]);
  expect((await api.ask('1', question)).answer).toContain('14 days');
  expect(JSON.stringify(await api.call('evidence', { ticket: '1' }))).not.toContain('s3cret');
  await expect(api.call('publish', { name: 'refunds' }, bytes('New.'))).rejects.toThrow(/http source/);
});

test('a github source is registered as declared and refuses publish', async ({ skip }) => {
  skip(!realReadproofd, 'READPROOFD_BIN is not set');
  const source = {
    kind: 'github',
    github: { owner: 'acme', repo: 'policies', path: 'refunds.md', ref: 'main' },
  };
  const p = await product({
    files: { 'policies.json': declare([{ name: 'refunds', source }]) },
    watched: true,
    setUp: false,
  });
  // A resolve would send readproofd to GitHub.
  p.onCall = ({ url }) => url.endsWith('resolve') && 'refused';
  await expect(p.api.call('setup', {})).rejects.toMatchObject({ code: 'readproof_unavailable' });
  const listed = await fetch(`${p.readproofd.url}/v1/resources`, {
    headers: { authorization: `Bearer ${p.readproofd.key}` },
  });
  expect((await listed.json()).resources[0].source).toEqual(source);
  await expect(p.api.call('publish', { name: 'refunds' }, bytes('New.'))).rejects.toThrow(/github source/);
});

test('when hosted, setup never overwrites what was published, and prints the publish command', async () => {
  const p = await product({ hosted: true });
  await p.api.call('publish', { name: 'refunds' }, bytes(shorterWindow));
  const advice = {
    state: 'note',
    mend: expect.stringMatching(/^ticketproof publish refunds \S*refunds\.md$/),
  };
  expect(troubles(await p.api.call('setup', {}))).toMatchObject([advice]);
  expect((await p.api.call('status', {})).checks).toContainEqual(expect.objectContaining(advice));
  expect((await p.api.ask('1', question)).answer).toContain('14 days');
  const { source } = JSON.parse(readFileSync(join(p.data, 'secrets.json'), 'utf8'));
  expect(
    JSON.stringify(await p.api.call('evidence', { ticket: '1', content: true })) + p.log(),
  ).not.toContain(source);
  expect((await p.http('/tickets', { headers: { authorization: `Bearer ${source}` } })).status).toBe(401);
});

test('a hosted policy that is changed on its way to readproofd is refused', async () => {
  const server = await readproofd();
  const asBase64 = (body) => {
    const reply = JSON.parse(body);
    const { snapshot, content } = reply.resolve;
    snapshot.content_hash = `sha256:${createHash('sha256').update(content).digest('hex')}`;
    reply.resolve.content = btoa(content);
    return JSON.stringify(reply);
  };
  const { url } = await proxy(server.url, (call) => call.url === '/v1/runs/mount' && asBase64);
  const p = await product({ hosted: true, server: { ...server, url } });
  await expect(p.api.ask('1', question)).rejects.toThrow(/"refunds" was changed on its way/);
});

test('the answers given under a policy that has left the set can still be recalled', async () => {
  const p = await product();
  await p.api.ask('1', question);
  p.edit('policies.json', declare([{ name: 'tone', tag: 'prod' }]));
  await p.restart();
  expect(await p.api.call('recall', { name: 'refunds' })).toMatchObject({
    items: [{ ticket: '1', affected: true, changes: [{ after: null }] }],
    current_hash: null,
  });
  await expect(p.api.call('recall', { name: 'refund' })).rejects.toMatchObject({ code: 'not_found' });
});

test('a rotated credential needs a new namespace, across which history, diff and recall stay whole', async () => {
  const p = await product({ hosted: true });
  await p.api.ask('1', question);
  await p.api.call('publish', { name: 'refunds' }, bytes(shorterWindow));
  await p.api.call('publish', { name: 'tone' }, bytes('Not promoted yet.'));
  p.secrets({ source: 'rotated' });
  await p.restart();
  await expect(p.api.ask('2', question)).rejects.toMatchObject({ code: 'policy_source_unavailable' });
  expect(troubles(await p.api.call('setup', {}))[0].mend).toContain('new namespace');

  await p.restart({ SUPPORT_NAMESPACE: 'acme2' });
  expect(troubles(await p.api.call('setup', {}))).toContainEqual(
    expect.objectContaining({ detail: expect.stringContaining('was promoted last') }),
  );
  await p.api.call('publish', { name: 'tone' }, bytes(samples['tone.md']));
  expect((await p.api.call('setup', {})).ok).toBe(true);
  await p.api.ask('2', question);
  expect((await p.api.call('diff', { a: '1', b: '2' })).entries.map(({ status }) => status)).toEqual([
    'changed',
    'unchanged',
    'unchanged',
  ]);
  expect((await p.api.call('history', { name: 'refunds' })).items).toHaveLength(2);
  expect((await p.api.call('recall', { name: 'refunds' })).items).toMatchObject([
    { ticket: '1', affected: true },
  ]);
  expect((await p.api.call('replay', { ticket: '1' })).entries[0].live).toBe('changed');
});

test("two stages share a readproofd without touching each other's policies", async () => {
  const server = await readproofd();
  const [prod, trial] = await Promise.all(
    ['acme.prod', 'acme.trial'].map((SUPPORT_NAMESPACE) =>
      product({ server, hosted: true, env: { SUPPORT_NAMESPACE } }),
    ),
  );
  await trial.api.call('publish', { name: 'refunds' }, bytes(shorterWindow));
  expect([(await prod.api.ask('1', question)).answer, (await trial.api.ask('1', question)).answer]).toEqual([
    expect.stringContaining('30 days'),
    expect.stringContaining('14 days'),
  ]);
});

test('a file outside the folders that readproofd may read is reported with its refusal', async () => {
  const { api } = await product({ server: await readproofd({ root: scratch() }), setUp: false });
  expect(troubles(await api.call('setup', {}))[0].detail).toMatch(/400.*outside/);
});
