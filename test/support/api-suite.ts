// What any Ticketproof must do, seen through its API alone. It runs on the local stack and on a deployed one.
import { expect, test } from 'vitest';
import { Client } from '../../lib/api/client.ts';
import { routeList } from '../../lib/api/routes.ts';
import { samples, shorterWindow } from './files.ts';
import { quoting, saying } from './ollama.ts';
import { bytes, question, verifiedExport } from './product.ts';

/** `target` gives `{ url, token, api, ollama }` of a stack on the sample policies, not yet set up. */
export function apiSuite(target) {
  const call = (...args) => target().api.call(...args);
  const ask = (...args) => target().api.ask(...args);
  const http = (path, { headers, token = target().token, ...init } = {}) =>
    fetch(target().url + path, {
      ...init,
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
    });
  const tokenFor = async (name, ...scopes) => (await call('createToken', { name, scopes })).token;
  const archived = (ticket) =>
    expect
      .poll(async () => (await call('show', { ticket })).evidence.state, { timeout: 90_000, interval: 250 })
      .toBe('archived');

  test('health and the API description need no token', async () => {
    expect(await (await http('/health', { token: null })).json()).toMatchObject({ status: 'ok' });
    const { paths } = await (await http('/openapi.json', { token: null })).json();
    for (const [name, { path, method }] of routeList)
      expect(paths[path][method.toLowerCase()].operationId).toBe(name);
  });

  test('every scoped route gives 401 without a token and 403 with the wrong scope', async () => {
    const tokens = { ask: await tokenFor('walk-ask', 'ask'), audit: await tokenFor('walk-audit', 'audit') };
    for (const [name, { path, method, access }] of routeList.filter(
      ([, route]) => route.access !== 'public',
    )) {
      const statusWith = async (token) => {
        const response = await http(path.replace(/\{\w+\}/, 'x'), { method, token });
        expect(response.headers.get('content-type')).toBe('application/problem+json');
        return (await response.json()).status;
      };
      expect([name, await statusWith(null), await statusWith('not-a-token')]).toEqual([name, 401, 401]);
      if (access === 'source') expect(await statusWith(target().token)).toBe(401);
      else {
        for (const scope of ['ask', 'audit'].filter((it) => !access.includes(it))) {
          expect([name, scope, await statusWith(tokens[scope])]).toEqual([name, scope, 403]);
        }
      }
    }
  });

  test('an ask before setup says to run setup', async () => {
    await expect(ask('early', question)).rejects.toMatchObject({ code: 'not_set_up' });
  });

  test('setup registers each policy once, and doctor then finds nothing wrong', async () => {
    expect((await call('setup', {})).items.map(({ registered }) => registered)).toEqual([true, true, true]);
    const again = await call('setup', {});
    expect([again.ok, ...again.items.map(({ registered, tagged }) => registered || !!tagged)]).toEqual([
      true,
      false,
      false,
      false,
    ]);
    expect((await call('status', {})).checks.filter(({ state }) => state !== 'ok')).toEqual([]);
    expect((await call('policies', {})).items.map(({ name }) => name)).toEqual([
      'refunds',
      'shipping',
      'tone',
    ]);
  });

  test('an ask ends, with no further call, as archived evidence that verifies', async () => {
    const record = await ask('1001', question);
    expect(record).toMatchObject({
      status: 'answered',
      answer: expect.stringContaining('30 days'),
      model: 'scripted',
    });
    await archived('1001');
    expect(await verifiedExport(target().api, '1001')).toMatchObject({
      verified: true,
      question,
      answer: record.answer,
    });
  });

  test('an event stream has drafts that add up to the answer', async () => {
    let drafts = '';
    const { answer } = await ask('streamed', 'When does my order ship?', {
      onDraft(text) {
        drafts += text;
      },
    });
    expect([drafts, answer]).toEqual([answer, expect.stringContaining('2 business days')]);
  });

  test('an async ask returns 202 with an address, where the answer then appears', async () => {
    const token = await tokenFor('desk', 'ask');
    const headers = { prefer: 'respond-async', 'idempotency-key': 'k1' };
    const post = () =>
      http('/tickets/queued/ask', { method: 'POST', token, headers, body: JSON.stringify({ question }) });
    const response = await post();
    const { answer_id } = await response.json();
    expect(response.status).toBe(202);
    expect(response.headers.get('location')).toMatch(new RegExp(`/tickets/queued@${answer_id}$`));
    const desk = new Client({ url: target().url, token });
    await expect
      .poll(async () => (await desk.call('show', { ticket: `queued@${answer_id}` })).status)
      .toBe('answered');
    expect((await (await post()).json()).answer_id).toBe(answer_id);
    await expect(desk.call('show', { ticket: '1001' })).rejects.toMatchObject({ code: 'not_found' });
  });

  test('a preview shows what a draft would change, and changes nothing', async () => {
    const { id } = await call('startPreview', { name: 'refunds' }, bytes(shorterWindow));
    await expect.poll(async () => (await call('preview', { id })).status, { timeout: 60_000 }).toBe('done');
    expect((await call('preview', { id })).items).toMatchObject([
      { question, current: { figures: ['30 days'] }, draft: { figures: ['14 days'] } },
    ]);
    expect((await call('policy', { name: 'refunds' })).content).toBe(samples['refunds.md']);
  });

  test('a published edit, in UTF-16, reaches the next answer byte for byte', async () => {
    const published = await call(
      'publish',
      { name: 'refunds' },
      Buffer.from(`\ufeff${shorterWindow}`, 'utf16le'),
    );
    const record = await ask('1002', question);
    expect([record.entries[0].content_hash, record.answer]).toEqual([
      published.content_hash,
      expect.stringContaining('14 days'),
    ]);
    const [newest] = (await call('history', { name: 'refunds' })).items;
    expect(newest).toMatchObject({
      mounted: true,
      events: [{ kind: 'published', by: 'admin', confirmed: true }],
    });
  });

  test('diff, replay and recall all point at the edit', async () => {
    const diff = await call('diff', { a: '1001', b: '1002' });
    expect([diff.causes, diff.entries.map(({ status }) => status)]).toEqual([
      ['policy'],
      ['changed', 'unchanged', 'unchanged'],
    ]);
    const replay = await call('replay', { ticket: '1001' });
    expect(replay).toMatchObject({ verified: true, record: 'matches_receipt' });
    expect(replay.entries[0]).toMatchObject({ content: samples['refunds.md'], live: 'changed' });
    const { items } = await call('recall', { name: 'refunds' });
    expect(
      items
        .filter(({ affected }) => affected)
        .map(({ ticket }) => ticket)
        .sort(),
    ).toEqual(['1001', 'queued']);
  });

  test('a tagged policy moves only when promoted, and can be rolled back', async () => {
    const style = async () => (await ask('style', question)).entries[2];
    const before = await style();
    expect((await call('publish', { name: 'tone' }, bytes('Be brief.\n'))).effect).toContain('promote tone');
    expect(await style()).toEqual(before);
    const { content_hash } = await call('promote', { name: 'tone' });
    expect((await style()).content_hash).toBe(content_hash);
    await call('promote', { name: 'tone', snapshot_id: before.snapshot_id });
    expect(await style()).toEqual(before);
  });

  test('a wrong figure is held, and its approval is signed and archived', async () => {
    target().ollama.reply = saying('You can get a refund within 365 days.');
    const held = await ask('held', question).finally(() =>
      Object.assign(target().ollama, { reply: quoting }),
    );
    expect(held).toMatchObject({ status: 'held', answer: null, hold_reasons: [{ text: '365 days' }] });
    await expect
      .poll(async () => (await call('list', { status: 'held' })).items)
      .toMatchObject([{ ticket: 'held' }]);
    expect((await call('review', { ticket: 'held', decision: 'approve' })).answer).toBe(held.draft);
    await archived('held');
    expect((await verifiedExport(target().api, 'held')).proved.at(-1)).toContain('approved by "admin"');
  });

  test('rerun asks the model again from the recorded text', async () => {
    const { original, rerun } = await call('rerun', { ticket: '1001' });
    expect([rerun.text, rerun.text]).toEqual([original.text, expect.stringContaining('30 days')]);
  });

  test('an import is sealed as an import', async () => {
    const { answer_id, ...line } = await call('show', { ticket: '1001' });
    expect((await call('import', { records: [{ ...line, ticket: 'old' }] })).items).toEqual([
      { outcome: 'imported' },
    ]);
    await archived('old');
    expect((await verifiedExport(target().api, 'old')).proved.join()).toContain('It was imported');
  });

  test('erasure removes the words, and leaves replay and evidence working', async () => {
    await ask('private', `${question} I live at 9 Elm Row.`);
    expect(await call('erase', { ticket: 'private' })).toMatchObject({ answers: 1, by: 'admin' });
    expect(await call('show', { ticket: 'private' })).toMatchObject({
      status: 'erased',
      question: null,
      answer: null,
    });
    expect(await call('replay', { ticket: 'private' })).toMatchObject({ verified: true, record: 'erased' });
    const report = await verifiedExport(target().api, 'private');
    expect([report.verified, report.question]).toEqual([true, undefined]);
  });

  test('lists page through every answer once, newest first', async () => {
    const paged = [];
    for await (const { items } of target().api.pages('list', { limit: 3 }))
      paged.push(...items.map(({ answer_id }) => answer_id));
    expect(paged.length).toBeGreaterThan(9);
    expect(paged).toEqual(
      (await call('list', { limit: 100 })).items
        .map(({ answer_id }) => answer_id)
        .sort()
        .reverse(),
    );
  });

  test('a revoked token that was never used is refused, and is listed as revoked', async () => {
    const token = await tokenFor('short-lived', 'audit');
    await call('revokeToken', { name: 'short-lived' });
    expect((await http('/me', { token })).status).toBe(401);
    expect((await call('tokens', {})).items.at(-1)).toMatchObject({
      name: 'short-lived',
      revoked: { by: 'admin' },
    });
  });

  test('the console is served under a strict policy', async () => {
    const response = await http('/console', { token: null });
    expect(response.headers.get('content-security-policy')).toMatch(
      /^default-src 'none'; script-src 'sha256-/,
    );
    expect(await response.text()).toContain('<title>Ticketproof</title>');
  });
}
