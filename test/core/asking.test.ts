import { expect, test } from 'vitest';
import { shorterWindow } from '../support/files.ts';
import { after, end, gate, part, quoting, saying } from '../support/ollama.ts';
import { product, question } from '../support/product.ts';
import { nameOf } from '../support/proxy.ts';
import { helpdesk } from '../support/webhook.ts';

const quick = { SUPPORT_RETRY_MS: '100' };
const statusOf = async (p, ticket) => (await p.api.call('show', { ticket })).status;
const post = (p, ticket, headers, init) =>
  p.http(`/tickets/${ticket}/ask`, { method: 'POST', headers, body: JSON.stringify({ question }), ...init });

test('a repeated key returns the first result, and the key with another question is refused', async () => {
  const p = await product();
  const first = await p.api.ask('1', question, { idempotencyKey: 'k' });
  p.edit('refunds.md', shorterWindow);
  expect(await p.api.ask('1', question, { idempotencyKey: 'k' })).toMatchObject({
    answer_id: first.answer_id,
    answer: first.answer,
  });
  await expect(p.api.ask('1', 'Where is it?', { idempotencyKey: 'k' })).rejects.toMatchObject({
    code: 'idempotency_mismatch',
  });
  expect(p.ollama.bodies).toHaveLength(1);
  expect((await (await p.as('other', 'ask')).ask('1', question, { idempotencyKey: 'k' })).answer_id).not.toBe(
    first.answer_id,
  );
});

test('50 identical asks at once give one answer and one model call, and a later one is new', async () => {
  const { open, opened } = gate();
  const p = await product({ watched: true });
  await p.api.ask('warm', question);
  p.ollama.reply = after(opened);
  let claims = 0;
  p.onCall = (call) =>
    void (nameOf(call) === 'PutItem' && call.body.includes('CLAIM#') && ++claims === 50 && open());
  const records = await Promise.all(Array.from({ length: 50 }, () => p.api.ask('1', question)));
  expect([new Set(records.map(({ answer_id }) => answer_id)).size, p.ollama.bodies.length]).toEqual([1, 2]);
  await expect.poll(Date.now).toBeGreaterThan(Date.parse(records[0].at));
  expect((await p.api.ask('1', question)).answer_id).not.toBe(records[0].answer_id);
});

test('a claim left by a function that could write nothing more expires', async () => {
  const p = await product({ watched: true, env: quick });
  let writes = 0;
  p.onCall = (call) => call.from === 'ask' && nameOf(call) === 'PutItem' && ++writes > 2 && 'refused';
  await expect(p.api.ask('1', question, { idempotencyKey: 'k' })).rejects.toMatchObject({
    code: 'unavailable',
  });
  expect(await statusOf(p, '1')).toBe('pending');
  p.onCall = () => {};
  await p.api.ask('1', question, { idempotencyKey: 'k' });
  expect((await p.api.call('list', {})).items).toMatchObject([{ status: 'answered' }]);
});

test('a slow answer keeps its lease, so that a repeat and the sweep leave it alone', async () => {
  const p = await product({ env: { SUPPORT_RETRY_MS: '400' }, model: { reply: after(2500) } });
  const asks = [p.api.ask('1', question), p.api.ask('1', question)];
  await expect.poll(() => p.ollama.bodies.length).toBe(1);
  p.stack.background.sweep();
  const [a, b] = await Promise.all(asks);
  expect([b.answer_id, p.ollama.bodies.length]).toEqual([a.answer_id, 1]);
});

test('an async ask is pending, hides no earlier answer behind it, and then tells the webhook', async () => {
  const desk = await helpdesk();
  const { open, opened } = gate();
  const p = await product({ env: desk.env });
  const earlier = await p.api.ask('1', 'When do you ship?');
  p.ollama.reply = after(opened);
  const { answer_id, status } = await p.api.ask('1', question, { async: true });
  expect([status, await statusOf(p, '1')]).toEqual(['pending', 'pending']);
  expect((await p.api.call('replay', { ticket: '1' })).answer_id).toBe(earlier.answer_id);
  open();
  await p.idle();
  expect(desk.received.at(-1)).toEqual({
    type: 'answer.finished',
    timestamp: expect.any(String),
    data: { ticket: '1', answer_id, status: 'answered' },
  });
});

test('the queue gives the model two questions at a time', async () => {
  let [busy, most] = [0, 0];
  const reply = async (...call) => {
    most = Math.max(most, ++busy);
    await after(100)(...call);
    busy -= 1;
  };
  const p = await product({ model: { reply } });
  await Promise.all([1, 2, 3, 4, 5, 6].map((ticket) => p.api.ask(`${ticket}`, question, { async: true })));
  await p.idle();
  expect([most, (await p.api.call('list', { status: 'answered' })).items.length]).toEqual([2, 6]);
});

test('a queued ask waits out a busy model, but fails at once, with its reason, where waiting cannot help', async () => {
  const desk = await helpdesk();
  const p = await product({
    env: { ...quick, ...desk.env },
    model: { reply: (response) => response.writeHead(503).end('busy') },
  });
  await p.api.ask('1', question, { async: true });
  await p.idle();
  expect(await p.api.call('show', { ticket: '1' })).toMatchObject({
    status: 'pending',
    failure: { code: 'model_unavailable' },
  });
  p.ollama.reply = quoting;
  await expect.poll(() => statusOf(p, '1')).toBe('answered');
  p.edit('refunds.md', '');
  await p.api.ask('2', question, { async: true });
  await p.idle();
  expect(await p.api.call('show', { ticket: '2' })).toMatchObject({
    status: 'failed',
    failure: { code: 'policy_unusable' },
  });
  expect(desk.received.map(({ data }) => data.status).sort()).toEqual(['answered', 'failed']);
});

test('a webhook is retried under one id, does not hold up evidence, and fires again on review', async () => {
  const desk = Object.assign(await helpdesk(), { status: 500 });
  const p = await product({
    env: { ...quick, ...desk.env },
    model: { reply: saying('You have 365 days for a refund.') },
  });
  await p.api.ask('1', question);
  await p.idle();
  expect((await p.api.call('show', { ticket: '1' })).evidence.state).toBe('archived');
  desk.status = 204;
  await expect.poll(() => desk.received.length).toBe(1);
  expect([desk.attempts.length > 1, new Set(desk.attempts).size]).toEqual([true, 1]);
  await p.api.call('review', { ticket: '1', decision: 'approve' });
  await p.idle();
  expect(desk.received.map(({ data }) => data.status)).toEqual(['held', 'answered']);
});

test('a client that leaves in mid-stream leaves a whole record', async () => {
  const { open, opened } = gate();
  const reply = async (response) => {
    response.write(part('You can get a refund'));
    await opened;
    response.end(part(' within 30 days.') + end());
  };
  const p = await product({ model: { reply } });
  const leave = new AbortController();
  await (await post(p, '1', { accept: 'text/event-stream' }, { signal: leave.signal })).body
    .getReader()
    .read();
  leave.abort();
  open();
  await p.idle();
  expect((await p.api.call('show', { ticket: '1' })).answer).toBe('You can get a refund within 30 days.');
});

test('a token without the audit scope sees no draft and no held text, whichever way it asks', async () => {
  const p = await product({ model: { reply: saying('You have 365 days for a refund.') } });
  const authorization = `Bearer ${(await p.api.call('createToken', { name: 'desk', scopes: ['ask'] })).token}`;
  const replies = [];
  for (const way of [{}, { accept: 'text/event-stream' }, { prefer: 'respond-async' }]) {
    replies.push(await (await post(p, `${replies.length}`, { authorization, ...way })).text());
  }
  await p.idle();
  replies.push(await (await p.http('/tickets/2', { headers: { authorization } })).text());
  expect(replies.join()).not.toContain('365 days');
  expect(replies[1].match(/^event: .*/gm)).toEqual(['event: answer']);
  expect((await p.api.call('list', { status: 'held' })).items).toHaveLength(3);
});

test('an edit between two asks never lets text from the dropped generation out', async () => {
  const p = await product({ watched: true });
  await p.api.ask('1', question);
  p.edit('refunds.md', shorterWindow);
  // The mounts wait until the model has said all that it has to say on the old text.
  const { open, opened } = gate();
  p.ollama.reply = (response, request) =>
    quoting(
      response.on('finish', () => setTimeout(open, 100)),
      request,
    );
  p.onCall = async ({ url }) => void (url.includes('mount') && (await opened));
  const stream = await (await post(p, '2', { accept: 'text/event-stream' })).text();
  expect(p.ollama.bodies.map((body) => /within (\d+) days/.exec(body)[1])).toEqual(['30', '30', '14']);
  expect(stream).toContain('14 days');
  expect(stream).not.toMatch(/ 30\b/);
  expect(JSON.stringify((await p.items()).filter(({ pk }) => pk === 'TICKET#2'))).not.toContain('30 days');
});

test('a model pulled again under its name is the one that the record names', async () => {
  const p = await product();
  await p.api.ask('1', question);
  p.ollama.models[0].digest = 'b'.repeat(64);
  expect((await p.api.ask('2', question)).model_digest).toBe('b'.repeat(64));
  expect((await p.api.call('diff', { a: '1', b: '2' })).causes).toEqual(['model']);
});

test('errors say whose fault it is, and carry Retry-After only where waiting helps', async () => {
  const p = await product({ watched: true, env: { SUPPORT_MODEL_TIMEOUT_MS: '300' } });
  const problem = async (ticket) => {
    const response = await post(p, ticket);
    const { status, code, fault } = await response.json();
    return [status, code, fault, response.headers.has('retry-after')];
  };
  expect(await problem('.bad')).toEqual([400, 'invalid_request', 'caller', false]);
  p.onCall = ({ url }) => url === '/api/chat' && 'hung';
  expect(await problem('1')).toEqual([504, 'model_timeout', 'model', true]);
  p.onCall = ({ service }) => service === 'readproofd' && 'refused';
  expect(await problem('2')).toEqual([503, 'readproof_unavailable', 'readproof', true]);
  p.onCall = () => {};
  p.ollama.models = [];
  expect(await problem('3')).toEqual([502, 'model_refused', 'model', false]);
});

test('a manifest that is not what was mounted gives no answer', async () => {
  const p = await product({ watched: true });
  p.onCall = ({ url }) =>
    url.endsWith('commit') && ((body) => body.replace('policies/refunds', 'policies/other'));
  await expect(p.api.ask('1', question)).rejects.toMatchObject({ code: 'readproof_mismatch' });
});
