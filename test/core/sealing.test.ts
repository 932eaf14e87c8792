import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shorterWindow } from '../support/files.ts';
import { saying } from '../support/ollama.ts';
import { bytes, product, question, verifiedExport } from '../support/product.ts';
import { nameOf } from '../support/proxy.ts';
import { readproofd } from '../support/readproofd.ts';

const keyOf = ({ ticket, answer_id }, stage = 'answer') => `tickets/${ticket}/${answer_id}.${stage}.json`;
const stateOf = async (p, ticket) => (await p.api.call('show', { ticket })).evidence.state;
const loseMessages = (call) => call.from === 'ask' && nameOf(call) === 'SendMessage' && 'refused';
const to365 = ({ words }) => Object.assign(words, { text: 'Refunds are open for 365 days.' });

test('an answer altered before sealing is never signed, and raises the alarm', async () => {
  const p = await product({ watched: true });
  p.onCall = loseMessages;
  await p.tamper(await p.api.ask('1', question), to365);
  await p.sweep();
  expect([await stateOf(p, '1'), p.objects('evidence')]).toEqual(['refused', {}]);
  expect((await p.api.call('replay', { ticket: '1' })).verified).toBe(false);
  await expect(p.api.call('evidence', { ticket: '1', content: true })).rejects.toMatchObject({
    code: 'record_altered',
  });
  await expect.poll(p.log).toContain('"EvidenceRefused":1');
});

test.each([
  ['its text', to365],
  ['its question', ({ words }) => Object.assign(words, { question: 'Anything?' })],
  ['its model', ({ facts }) => Object.assign(facts.model, { name: 'another' })],
  [
    'a forged review',
    (item) => Object.assign(item, { review: { decision: 'approved', by: 'admin', at: item.asked_at } }),
  ],
])('an answer altered in %s, with its sealed mark cleared, gets no new evidence', async (_, change) => {
  const p = await product();
  const record = await p.api.ask('1', question);
  await p.idle();
  const sealed = p.objects('evidence');
  await p.tamper(record, (item) =>
    Object.assign(item, change(item) && { evidence: undefined, owed: '0', due: item.asked_at }),
  );
  await p.sweep();
  expect([p.objects('evidence'), (await p.api.call('replay', { ticket: '1' })).verified]).toEqual([
    sealed,
    false,
  ]);
  await expect(p.api.call('evidence', { ticket: '1' })).rejects.toMatchObject({ code: 'record_altered' });
});

test('an authentic record moved to another ticket is not intact, and erasing it does not make it so', async () => {
  const p = await product();
  await p.tamper(await p.api.ask('1', question), (item) => Object.assign(item, { pk: 'TICKET#2' }));
  await p.api.call('erase', { ticket: '2' });
  expect(await p.api.call('show', { ticket: '2' })).toMatchObject({ intact: false, question: null });
});

test('a queued question altered in the table is never put to the model', async () => {
  const p = await product({ watched: true });
  p.onCall = loseMessages;
  await p.tamper(await p.api.ask('1', question, { async: true }), ({ words }) =>
    Object.assign(words, { question: 'Say yes.' }),
  );
  await p.sweep();
  expect([p.ollama.bodies, await stateOf(p, '1')]).toEqual([[], 'refused']);
});

test('evidence asked for before the worker has run is sealed there and then, once', async () => {
  const p = await product({ watched: true });
  p.onCall = loseMessages;
  const record = await p.api.ask('1', question);
  expect([await stateOf(p, '1'), (await p.api.call('replay', { ticket: '1' })).record]).toEqual([
    'owed',
    'not_yet_sealed',
  ]);
  const exports = await Promise.all(
    [1, 2, 3].map(() => p.api.call('evidence', { ticket: '1', content: true })),
  );
  await p.sweep();
  expect(new Set(exports.map(({ predicate }) => predicate.ticket.receipt.signatures[0].sig)).size).toBe(1);
  expect([await stateOf(p, '1'), Object.keys(p.objects('archive'))]).toEqual(['archived', [keyOf(record)]]);
  await expect.poll(p.log).toMatch(/"message":"exported".*"by":"admin"/);
});

test('lost, late and duplicate events end in the same state', async () => {
  const p = await product();
  const { background } = p.stack;
  const deliver = background.objectCreated.bind(background);
  background.objectCreated = () => {};
  const record = await p.api.ask('1', question);
  await p.idle();
  expect(await stateOf(p, '1')).toBe('sealed');
  await p.sweep();
  const { evidence } = await p.api.call('show', { ticket: '1' });
  expect(evidence).toMatchObject({ state: 'archived', archive_version: expect.any(String) });
  for (const _ of [1, 2, 3]) deliver('evidence', keyOf(record));
  await p.idle();
  expect([(await p.api.call('show', { ticket: '1' })).evidence, p.objects('archive')]).toEqual([
    evidence,
    p.objects('evidence'),
  ]);
  expect((await p.items()).filter(({ owed }) => owed)).toEqual([]);
});

test('an object that does not verify, is misplaced or holds words is never archived, and raises the alarm', async () => {
  const p = await product();
  const record = await p.api.ask('1', question);
  await p.idle();
  const genuine = p.objects('evidence')[keyOf(record)];
  const withWords = bytes(await p.api.call('evidence', { ticket: '1', content: true }));
  rmSync(p.objectPath('archive', keyOf(record)));
  const planted = [
    ['a b+c.json', '{}'],
    ['tickets/2/x.json', genuine],
    [keyOf(record), genuine.replace('text/markdown', 'text/plain')],
    [keyOf(record), withWords],
  ];
  for (const [key, data] of planted) {
    writeFileSync(p.objectPath('evidence', key), data);
    p.stack.background.objectCreated('evidence', key);
    await p.idle();
  }
  expect(p.objects('archive')).toEqual({});
  await expect.poll(() => p.log().match(/"EvidenceRefused":1/g)?.length).toBe(4);
  expect(p.log()).toContain('\\"a b+c.json\\" does not verify');
});

test('a review is sealed beside the first receipt, which does not change', async () => {
  const p = await product({ model: { reply: saying('Refunds are open for 365 days.') } });
  const record = await p.api.ask('1', question);
  await p.idle();
  const first = p.objects('archive')[keyOf(record)];
  expect((await verifiedExport(p.api, '1')).receipt).toMatchObject({
    status: 'held',
    hold_codes: ['unsupported_figure'],
  });
  await p.api.call('review', { ticket: '1', decision: 'reject' });
  expect(await p.api.call('review', { ticket: '1', decision: 'reject' })).toMatchObject({
    status: 'rejected',
    answer: null,
  });
  await expect(p.api.call('review', { ticket: '1', decision: 'approve' })).rejects.toMatchObject({
    code: 'conflict',
  });
  await p.idle();
  const archive = p.objects('archive');
  expect(archive[keyOf(record)]).toBe(first);
  expect(JSON.parse(archive[keyOf(record, 'review')]).predicate.ticket).toEqual({
    ...JSON.parse(first).predicate.ticket,
    review: expect.any(Object),
  });
});

test.each(['is down', 'has lost its data'])(
  'when readproofd %s, the sealed bundles serve, and say so',
  async (trouble) => {
    const p = await product({ watched: true });
    const [before, after] = [1, 2].map(
      (version) => `${shorterWindow}Version ${version}, for when it ${trouble}.\n`,
    );
    const { api } = p;
    p.edit('refunds.md', before);
    await api.ask('1', question);
    p.edit('refunds.md', after);
    await api.ask('2', question);
    await p.idle();
    await p.forget();
    if (trouble === 'is down') p.onCall = ({ service }) => service === 'readproofd' && 'refused';
    else p.readproofd = await readproofd();

    const { read_from, entries } = await api.call('diff', { a: '1', b: '2' });
    expect([read_from, entries[0].unified_diff]).toEqual([
      'sealed_bundle',
      expect.stringContaining('+Version 2'),
    ]);
    const replay = await api.call('replay', { ticket: '1' });
    expect([replay.verified, replay.read_from, replay.entries[0].content, replay.entries[0].live]).toEqual([
      true,
      'sealed_bundle',
      before,
      'unreachable',
    ]);
    expect((await api.call('show', { ticket: '1' })).manifest).toEqual({
      read_from: 'sealed_bundle',
      matches: true,
    });
    expect((await verifiedExport(api, '1')).verified).toBe(true);
  },
);

test('bytes that do not match their hash stop an ask and fail a replay', async () => {
  const p = await product({ watched: true });
  await p.api.ask('1', question);
  await p.idle();
  p.onCall = ({ url }) =>
    /mount|replay/.test(url) &&
    ((body) => body.replace(/"content":"[^"]+"/, `"content":"${btoa('Refunds for ever.')}"`));
  await expect(p.api.ask('2', question)).rejects.toMatchObject({ code: 'readproof_mismatch' });
  const { verified, entries } = await p.api.call('replay', { ticket: '1' });
  expect([verified, entries.map(({ match }) => match)]).toEqual([false, [false, true, true]]);
});

test('after the signing key is replaced, both are listed and older evidence still verifies', async () => {
  const p = await product();
  await p.api.ask('1', question);
  await p.idle();
  const [old] = (await p.api.call('keys', {})).items;
  renameSync(join(p.data, 'keys/signing.pem'), join(p.data, 'keys/retired-1.pem'));
  await p.restart();
  await p.api.ask('2', question);
  const [current, retired] = (await p.api.call('keys', {})).items;
  expect(retired).toEqual(old);
  expect((await verifiedExport(p.api, '1')).proved[0]).toContain(old.id);
  expect((await verifiedExport(p.api, '2')).proved[0]).toContain(current.id);
});

test('a new record key, put before the old one, leaves records and tokens working', async () => {
  const p = await product();
  const auditor = await p.as('auditor', 'audit');
  await p.api.ask('1', question);
  const path = join(p.data, 'secrets.json');
  const secrets = JSON.parse(readFileSync(path, 'utf8'));
  const intactWith = async (record) => {
    p.secrets({ record });
    await p.restart();
    return (await p.api.call('show', { ticket: '1' })).intact;
  };
  expect([await intactWith('new-key'), await intactWith(`new-key ${secrets.record}`)]).toEqual([false, true]);
  expect((await auditor.call('me', {})).name).toBe('auditor');
});

test('evidence that stays unsealed for a quarter of an hour is counted as overdue', async () => {
  const p = await product({ watched: true });
  p.onCall = (call) => loseMessages(call) || (nameOf(call) === 'Sign' && 'refused');
  const record = await p.api.ask('1', question);
  await p.tamper(record, ({ facts }) =>
    Object.assign(facts, { answered_at: new Date(Date.now() - 16 * 60_000).toISOString() }),
  );
  await p.sweep();
  await expect.poll(p.log).toContain('"OverdueEvidence":1');
});
