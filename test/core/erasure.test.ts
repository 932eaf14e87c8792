import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shorterWindow } from '../support/files.ts';
import { after, gate, quoting, saying } from '../support/ollama.ts';
import { bytes, product, question } from '../support/product.ts';
import { nameOf } from '../support/proxy.ts';
import { helpdesk } from '../support/webhook.ts';

const marker = 'zqxmarker';
const marked = `${question} I am ${marker}.`;

async function everythingKept(p) {
  await p.idle();
  const kept = [await p.items(), ...['evidence', 'archive', 'policies'].map(p.objects)];
  await p.restart();
  const files = readdirSync(join(p.data, 'dynamodb')).map((file) =>
    readFileSync(join(p.data, 'dynamodb', file), 'latin1'),
  );
  const text = JSON.stringify(kept) + p.log() + files.join();
  // Receipts and policy text are in base64, where a marker would hide.
  return text + (text.match(/[A-Za-z0-9+/]{40,}/g) ?? []).map((run) => Buffer.from(run, 'base64')).join();
}

test('after erasure the marker is in no item, object, message, webhook or log line', async () => {
  const desk = await helpdesk();
  const p = await product({ watched: true, env: desk.env });
  const messages = [];
  p.onCall = (call) => void (nameOf(call) === 'SendMessage' && messages.push(`${call.body}`));

  await p.api.ask('t', marked, { idempotencyKey: marker });
  await p.api.ask('t', `${marked} Again?`, { async: true });
  await p.idle();
  const { id } = await p.api.call('startPreview', { name: 'refunds' }, bytes(shorterWindow));
  await p.idle();
  expect((await p.api.call('preview', { id })).items).toHaveLength(2);
  p.ollama.reply = saying(`Write to ${marker}@example.com within 99 days.`);
  expect((await p.api.ask('t', marked)).status).toBe('held');
  for (const reply of [
    (response) => response.writeHead(500).end(`cannot parse ${marker}`),
    (response) => response.end(`{"${marker}\n`),
  ]) {
    p.ollama.reply = reply;
    await expect(p.api.ask('t', `${marked} Hello?`)).rejects.toThrow();
  }
  await p.http('/tickets/t/ask', { method: 'POST', body: `{"${marker}": 1}` });
  await p.idle();
  const { salt } = (await p.api.call('evidence', { ticket: 't', content: true })).predicate.ticket.disclosure;
  const holders = (await p.items()).filter((item) => JSON.stringify(item).includes(marker));
  expect([...new Set(holders.map(({ pk }) => pk))]).toEqual(['TICKET#t']);

  expect((await p.api.call('erase', { ticket: 't' })).answers).toBe(4);
  expect((await p.api.call('preview', { id })).items).toEqual([]);
  expect((await p.items()).filter(({ pk, sk }) => pk === 'TICKET#t' && /^(CLAIM|PREVIEW)/.test(sk))).toEqual(
    [],
  );
  const kept = (await everythingKept(p)) + JSON.stringify([messages, desk.received]);
  expect(kept).toContain('urn:ticketproof:answer:v1');
  expect([kept.includes(marker), kept.includes(salt)]).toEqual([false, false]);
});

test('an answer that the model is still writing is erased too', async () => {
  const { open, opened } = gate();
  const p = await product({ model: { reply: after(opened) } });
  const asking = p.api.ask('t', marked).catch((error) => error);
  await expect.poll(() => p.ollama.bodies.length).toBe(1);
  await p.api.call('erase', { ticket: 't' });
  open();
  expect((await asking).code).toBe('erased');
  expect(await everythingKept(p)).not.toContain(marker);
});

test('an ask that has made its claim but not yet written its record is erased too', async () => {
  const { open, opened } = gate();
  const p = await product({ watched: true });
  let waiting = false;
  p.onCall = async ({ from, body }) => {
    if (from !== 'ask' || !body.includes('"pending"')) return;
    waiting = true;
    await opened;
  };
  const asking = p.api.ask('t', marked).catch((error) => error);
  await expect.poll(() => waiting).toBe(true);
  await p.api.call('erase', { ticket: 't' });
  open();
  expect((await asking).code).toBe('erased');
  expect(await everythingKept(p)).not.toContain(marker);
});

test('a preview that is under way stores nothing of a ticket erased meanwhile', async () => {
  const { open, opened } = gate();
  const p = await product();
  await p.api.ask('t', marked);
  p.ollama.reply = after(opened, quoting);
  await p.api.call('startPreview', { name: 'refunds' }, bytes(shorterWindow));
  await expect.poll(() => p.ollama.bodies.length).toBe(2);
  await p.api.call('erase', { ticket: 't' });
  open();
  expect(await everythingKept(p)).not.toContain(marker);
});

test('an erased ticket still diffs, records who erased it, and can be asked again', async () => {
  const p = await product();
  const first = await p.api.ask('t', question);
  await (await p.as('privacy', 'admin')).call('erase', { ticket: 't' });
  await p.api.call('erase', { ticket: 't' });
  p.edit('refunds.md', shorterWindow);
  await p.api.ask('t', question);
  const diff = await p.api.call('diff', { a: `t@${first.answer_id}`, b: 't' });
  expect(diff).toMatchObject({
    a: { erased: { by: 'privacy' } },
    b: { status: 'answered' },
    causes: ['policy'],
    unknown: ['question'],
  });
  await expect(p.api.call('erase', { ticket: 'nobody' })).rejects.toMatchObject({ code: 'not_found' });
});
