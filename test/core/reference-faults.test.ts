// One test for each fault of the reference agent.
import { expect, test } from 'vitest';
import { samples } from '../support/files.ts';
import { end, part, quoting } from '../support/ollama.ts';
import { product, question } from '../support/product.ts';

test('a stored answer changed from 30 days to 365 fails replay and evidence', async () => {
  const p = await product();
  const record = await p.api.ask('1', question);
  await p.idle();
  await p.tamper(record, ({ words }) =>
    Object.assign(words, { text: words.text.replace('30 days', '365 days') }),
  );
  expect(await p.api.call('replay', { ticket: '1' })).toMatchObject({ verified: false, record: 'altered' });
  await expect(p.api.call('evidence', { ticket: '1' })).rejects.toMatchObject({ code: 'record_altered' });
  expect(await p.api.call('show', { ticket: '1' })).toMatchObject({ intact: false, answer: null });
  expect((await p.cli('replay', '1')).code).toBe(1);
});

test('a ticket asked again gets a second answer, and both are kept', async () => {
  const { api } = await product();
  const [first, second] = [await api.ask('1', question), await api.ask('1', question)];
  expect(second.manifest_id).not.toBe(first.manifest_id);
  expect((await api.call('show', { ticket: '1' })).answer_id).toBe(second.answer_id);
  expect((await api.call('show', { ticket: `1@${first.answer_id}` })).manifest_id).toBe(first.manifest_id);
});

test('an ask while Ollama is down succeeds when retried, as the one answer', async () => {
  const p = await product({ watched: true });
  p.onCall = ({ service }) => service === 'ollama' && 'refused';
  await expect(p.api.ask('1', question)).rejects.toMatchObject({ code: 'model_unavailable' });
  expect(await p.api.call('show', { ticket: '1' })).toMatchObject({
    status: 'failed',
    failure: { code: 'model_unavailable' },
  });
  p.onCall = () => {};
  await p.api.ask('1', question);
  expect((await p.api.call('list', {})).items).toMatchObject([{ status: 'answered', failure: null }]);
});

test('a reply that stops at the length limit is never an answer', async () => {
  const p = await product({
    model: { reply: (response) => response.end(part('You can get a ref') + end('length')) },
  });
  await expect(p.api.ask('1', question)).rejects.toMatchObject({ code: 'model_incomplete' });
  expect(JSON.stringify(await p.items())).not.toContain('You can get a ref"');
  p.ollama.reply = quoting;
  expect((await p.api.ask('1', question)).status).toBe('answered');
});

test("policies past the default window get a larger one, and past the model's context are refused", async () => {
  const p = await product({ model: { contextLength: 16_384 } });
  p.edit('refunds.md', samples['refunds.md'] + 'Keep the receipt.\n'.repeat(1500));
  expect((await p.api.ask('1', question)).status).toBe('answered');
  expect(p.ollama.requests().at(-1)).toMatchObject({
    truncate: false,
    shift: false,
    options: { num_ctx: 16_384 },
  });
  p.edit('refunds.md', 'Keep the receipt.\n'.repeat(5000));
  await expect(p.api.ask('2', question)).rejects.toMatchObject({ code: 'prompt_too_long' });
});

test('replay after an edit to an allow_stale policy says cached, with its age', async () => {
  const p = await product();
  await p.api.ask('1', question);
  p.edit('shipping.md', 'We no longer ship.\n');
  expect((await p.api.call('replay', { ticket: '1' })).entries[1]).toMatchObject({
    live: 'cached',
    cached_age_seconds: expect.any(Number),
  });
});

test.each([
  ['emptied', '', /"refunds" is empty/],
  ['not UTF-8', Buffer.from('Délai: 30 jours', 'latin1'), /"refunds" is neither UTF-8/],
])('a policy that is %s is refused by name', async (_, data, message) => {
  const p = await product();
  p.edit('refunds.md', data);
  await expect(p.api.ask('1', question)).rejects.toThrow(message);
  expect(p.ollama.bodies).toEqual([]);
});

test('a policy in UTF-16 is read rightly, and its bundle carries the raw bytes', async () => {
  const p = await product();
  const raw = Buffer.from('\ufeffDélai: a refund within 30 days.', 'utf16le');
  p.edit('refunds.md', raw);
  expect((await p.api.ask('1', question)).answer).toContain('Délai');
  expect(
    (await p.api.call('evidence', { ticket: '1', content: true })).predicate.entries[0].content_b64,
  ).toBe(raw.toString('base64'));
});

test('promoting a policy that is not mounted by tag moves the tag, and says that answers do not follow it', async () => {
  const { api } = await product();
  expect(await api.call('promote', { name: 'refunds' })).toMatchObject({
    moved: true,
    effect: expect.stringContaining('do not follow'),
  });
  expect((await api.call('history', { name: 'refunds' })).items[0].tags).toEqual(['prod']);
});

test('one mangled record leaves every other ticket readable', async () => {
  const p = await product();
  const [torn, whole] = [await p.api.ask('1', question), await p.api.ask('2', question)];
  await p.idle();
  await p.tamper(torn, (item) => Object.assign(item, { facts: '{"stat', entries: undefined }));
  await p.restart();
  expect((await p.api.call('list', {})).items).toMatchObject([
    { answer: whole.answer, intact: true },
    { ticket: '1', intact: false },
  ]);
});

test("history after many asks has a row for each version, without reading readproofd's list", async () => {
  const p = await product({ watched: true });
  const paths = [];
  p.onCall = ({ url }) => void paths.push(url);
  for (const text of ['Refunds: 30 days.', 'Refunds: 14 days.', 'Refunds: 30 days.']) {
    p.edit('refunds.md', text);
    for (const ticket of ['1', '2', '3']) await p.api.ask(ticket, question);
  }
  expect((await p.api.call('history', { name: 'refunds' })).items.map(({ mounted }) => mounted)).toEqual([
    false,
    true,
    false,
  ]);
  expect(paths.filter((path) => path.includes('history'))).toEqual([]);
});
