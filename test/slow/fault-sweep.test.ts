// Fails each outside call of each write operation in turn, retries as a caller would, and lets the queue drain.
import pMap from 'p-map';
import { expect, test } from 'vitest';
import { hashOf } from '../../lib/core/bytes.ts';
import { samples } from '../support/files.ts';
import { quoting, saying } from '../support/ollama.ts';
import { bytes, product, question, verifiedExport } from '../support/product.ts';
import { nameOf } from '../support/proxy.ts';
import { helpdesk } from '../support/webhook.ts';

const settles = (read) => expect.poll(read, { interval: 30, timeout: 60_000 });
const edited = (id) => `${samples['refunds.md']}\nEdition ${id}.\n`;

async function oneArchivedAnswer({ api }, ticket, status = 'answered') {
  await settles(async () => (await api.call('list', { ticket })).items).toMatchObject([
    { status, intact: true, evidence: { state: 'archived' } },
  ]);
  expect((await verifiedExport(api, ticket)).verified).toBe(true);
}

async function told(p, ticket, status) {
  await settles(() => p.desk.received.map(({ data }) => data)).toContainEqual(
    expect.objectContaining({ ticket, status }),
  );
}

const asking = (options) => ({
  // A new edition each time, so that the catalog's writes and a dropped generation are among the calls.
  before: (p, id) => p.api.call('publish', { name: 'refunds' }, bytes(edited(id))),
  act: (p, id) => p.api.ask(id, question, { idempotencyKey: id, ...options }),
  async check(p, id) {
    await oneArchivedAnswer(p, id);
    await told(p, id, 'answered');
    const { content_hash } = (await p.api.call('show', { ticket: id })).entries[0];
    expect((await p.api.call('recall', { name: 'refunds', version: content_hash })).items).toMatchObject([
      { ticket: id },
    ]);
  },
});

const newestIs = async (p, name, text, kind) =>
  expect((await p.api.call('history', { name })).items[0]).toMatchObject({
    content_hash: await hashOf(text),
    mounted: true,
    events: expect.arrayContaining([expect.objectContaining({ kind, by: 'admin' })]),
  });

const operations = {
  ask: asking({}),
  'async ask': asking({ async: true }),
  review: {
    async before(p, id) {
      p.ollama.reply = saying('You have 365 days for a refund.');
      await p.api.ask(id, question);
      p.ollama.reply = quoting;
    },
    act: (p, ticket) => p.api.call('review', { ticket, decision: 'approve' }),
    check: (p, id) => oneArchivedAnswer(p, id).then(() => told(p, id, 'answered')),
  },
  erase: {
    before: (p, id) => p.api.ask(id, `${question} marker-${id}`),
    act: (p, ticket) => p.api.call('erase', { ticket }),
    async check(p, id) {
      await oneArchivedAnswer(p, id, 'erased');
      expect(JSON.stringify(await p.items())).not.toContain(`marker-${id}`);
    },
  },
  import: {
    async before(p, id) {
      const { answer_id, ...line } = await p.api.ask(`from-${id}`, question);
      p.line = { ...line, ticket: id };
    },
    act: (p) => p.api.call('import', { records: [p.line] }),
    check: oneArchivedAnswer,
  },
  publish: {
    act: (p, id) => p.api.call('publish', { name: 'refunds' }, bytes(edited(id))),
    check: (p, id) => newestIs(p, 'refunds', edited(id), 'published'),
  },
  promote: {
    before: (p, id) => p.api.call('publish', { name: 'tone' }, bytes(`Style ${id}.`)),
    act: (p) => p.api.call('promote', { name: 'tone' }),
    check: (p, id) => newestIs(p, 'tone', `Style ${id}.`, 'promoted'),
  },
  setup: {
    before: (p, id) => p.restart({ SUPPORT_NAMESPACE: id }),
    act: async (p) => (await p.api.call('setup', {})).ok || Promise.reject(new Error('not set up')),
    check: async (p, id) => expect((await p.api.ask(id, question)).entries[2].ref).toBe('prod'),
  },
  preview: {
    before: (p) => p.api.ask('past', question, { idempotencyKey: 'past' }),
    async act(p) {
      p.job = await p.api.call(
        'startPreview',
        { name: 'refunds' },
        bytes(samples['refunds.md'].replace('30', '14')),
      );
    },
    check: (p) =>
      settles(() => p.api.call('preview', { id: p.job.id })).toMatchObject({
        status: 'done',
        changed: 1,
        items: [{ ticket: 'past' }],
      }),
  },
  'token create and revoke': {
    async act(p, name) {
      p.made = await p.api.call('createToken', { name, scopes: ['ask'] });
      await p.api.call('revokeToken', { name });
    },
    check: async (p) =>
      expect((await p.http('/me', { headers: { authorization: `Bearer ${p.made.token}` } })).status).toBe(
        401,
      ),
  },
};

// "refused for good" outlasts the SDK's own retries, so that the code above them sees the failure.
const ways = ['refused', 'lost', 'hung', 'refused for good'];

async function sweepOperation({ before, act, check }, way) {
  const desk = await helpdesk();
  const env = {
    ...desk.env,
    SUPPORT_RETRY_MS: '100',
    SUPPORT_CALL_TIMEOUT_MS: '500',
    SUPPORT_MODEL_TIMEOUT_MS: '1500',
  };
  const p = Object.assign(await product({ watched: true, hosted: true, env }), { desk });
  for (let nth = 0; ; nth++) {
    const id = `case-${nth}`;
    await before?.(p, id);
    await p.idle();
    let [seen, struck, repeats] = [0, undefined, 2];
    p.onCall = (call) => {
      const identity = `${call.from} ${call.service} ${nameOf(call)} ${call.body}`;
      if (way === 'refused for good' && identity === struck && repeats-- > 0) return 'refused';
      if (seen++ !== nth) return undefined;
      struck = identity;
      return way.split(' ')[0];
    };
    for (
      let tries = 0;
      !(await act(p, id).then(
        () => true,
        (error) => (tries < 5 ? false : Promise.reject(error)),
      ));
      tries++
    );
    await p.idle();
    p.onCall = () => {};
    p.stack.background.sweep();
    await check(p, id).catch((error) =>
      Promise.reject(new Error(`${way}: ${struck?.slice(0, 200)}`, { cause: error })),
    );
    if (!struck) return p.stack.close().then(() => nth);
  }
}

let total = 0;

test.each(Object.keys(operations))('%s survives a fault in any call', async (name) => {
  const cases = await pMap(ways, (way) => sweepOperation(operations[name], way));
  total += cases.reduce((sum, count) => sum + count);
  console.info(`${name}: ${cases.join(' + ')} cases; ${total} so far`);
  expect(Math.min(...cases)).toBeGreaterThan(2);
});
