import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { expect, test } from 'vitest';
import { Client } from '../../lib/api/client.ts';
import { hashOf } from '../../lib/core/bytes.ts';
import { samples, scratch } from '../support/files.ts';
import { after, scriptedOllama } from '../support/ollama.ts';
import { serve } from '../support/processes.ts';
import { bytes, product, question, verifiedExport } from '../support/product.ts';

const range = (length) => Array.from({ length }, (_, index) => index);

test('500 asks, 50 at a time, during edits: each manifest is the text that its answer came from', async () => {
  const p = await product();
  const daysOf = new Map([[await hashOf(samples['refunds.md']), 30]]);
  let asking = true;
  const editing = (async () => {
    for (let days = 31; asking; days++) {
      const text = samples['refunds.md'].replace('30', days);
      daysOf.set(await hashOf(text), days);
      await p.api.call('publish', { name: 'refunds' }, bytes(text));
      await sleep(50);
    }
  })();
  const records = await pMap(range(500), (ticket) => p.api.ask(`${ticket}`, `${question} (${ticket})`), {
    concurrency: 50,
  }).finally(() => {
    asking = false;
  });
  await editing;
  const sent = new Set(p.ollama.bodies);
  await p.idle();
  for (const { ticket, answer, entries } of records) {
    expect(answer).toContain(`within ${daysOf.get(entries[0].content_hash)} days`);
    expect((await verifiedExport(p.api, ticket)).verified).toBe(true);
  }
  const versions = new Set(records.map(({ entries }) => entries[0].content_hash)).size;
  console.info(`500 answers over ${versions} versions, from ${sent.size} model calls`);
  expect(versions).toBeGreaterThan(3);
});

test('kill -9 under load loses no acknowledged answer, and the work owed is finished after the restart', async () => {
  const ollama = await scriptedOllama({ reply: after(30) });
  const env = {
    SUPPORT_FAKE_MODEL: '0',
    OLLAMA_HOST: ollama.url,
    SUPPORT_CONTEXT_DIR: scratch(samples),
    SUPPORT_RETRY_MS: '1000',
  };
  const options = { cwd: scratch(), env };
  const acknowledged = [];
  for (const round of range(3)) {
    const server = await serve(options);
    const api = new Client(server);
    const askOne = async (index) => {
      if (!server.alive()) return;
      const record = await api
        .ask(`${round}-${index}`, question, { async: index % 3 === 0 })
        .catch(() => undefined);
      if (record && acknowledged.push(record) === 100 * (round + 1)) await server.stop('SIGKILL');
    };
    await pMap(range(400), askOne, { concurrency: 30 });
    expect(server.alive()).toBe(false);
  }

  const api = new Client(await serve(options));
  const stored = new Map();
  const unfinished = async () => {
    for await (const { items } of api.pages('list', { limit: 100 }))
      for (const item of items) stored.set(item.answer_id, item);
    return [...stored.values()]
      .filter(({ evidence }) => evidence.state !== 'archived')
      .map(({ ticket, status }) => [ticket, status]);
  };
  await expect.poll(unfinished, { timeout: 120_000, interval: 1000 }).toEqual([]);
  for (const { ticket, answer_id, answer } of acknowledged) {
    expect(stored.get(answer_id)).toMatchObject({ status: 'answered', answer: answer ?? expect.any(String) });
    expect((await verifiedExport(api, ticket)).verified).toBe(true);
  }
});

test('with a 40 s model, an async ask is acknowledged before the model speaks, and a streamed one completes', async () => {
  const p = await product({ model: { reply: after(40_000) } });
  const started = performance.now();
  expect((await p.api.ask('queued', question, { async: true })).status).toBe('pending');
  console.info(`acknowledged in ${Math.round(performance.now() - started)} ms, on a cold function`);
  const response = await p.http('/tickets/streamed/ask', {
    method: 'POST',
    headers: { accept: 'text/event-stream' },
    body: JSON.stringify({ question }),
  });
  expect(await response.text()).toMatch(
    /^:\n\n:\n\nevent: draft.*event: answer\ndata: .*"status":"answered"/s,
  );
  await p.idle();
  expect([(await p.api.call('show', { ticket: 'queued' })).status, p.ollama.bodies.length]).toEqual([
    'answered',
    2,
  ]);
});
