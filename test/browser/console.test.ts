// The whole story in a real Chromium. Set SCREENSHOT_DIR to keep a picture of each view.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import axe from 'axe-core';
import { beforeAll, expect, test } from 'vitest';
import { packagePath } from '../../lib/core/package-root.ts';
import { openPage } from '../support/browser.ts';
import { samples, scratch, shorterWindow } from '../support/files.ts';
import { after, end, gate, part, quoting, saying } from '../support/ollama.ts';
import { bytes, product, question } from '../support/product.ts';

let p;
let page;
let errors;
let requests;
const downloads = scratch();
beforeAll(async () => {
  p = await product();
  ({ page, errors, requests } = await openPage());
});

const open = (path) => page.goto(`${p.url}/console#/${path}`);
const click = (name, role = 'button') => page.getByRole(role, { name, exact: true }).first().click();
const confirm = async (name) => {
  await click(name);
  await page.getByRole('dialog').getByRole('button', { name }).click();
};
const texts = (selector) => expect.poll(() => page.locator(selector).allTextContents());
const shows = (text) => expect.poll(() => page.locator('main').innerText()).toContain(text);
const links = () => page.getByRole('navigation', { name: 'Sections' }).getByRole('link').allTextContents();

async function saved(button) {
  const [download] = await Promise.all([page.waitForEvent('download'), click(button)]);
  const path = join(downloads, download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

/** Wide and light, then narrow and dark: nothing serious for axe, and nothing that spills sideways. */
async function inspect(view) {
  for (const [look, width, colorScheme] of [
    ['narrow', 375, 'dark'],
    ['wide', 1280, 'light'],
  ]) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate('axe.run({ preload: false })');
    const serious = violations.filter(({ impact }) => ['serious', 'critical'].includes(impact));
    expect(serious.map(({ id, nodes }) => [view, look, id, nodes[0].html])).toEqual([]);
    expect(await page.evaluate('document.documentElement.scrollWidth'), `${view} ${look}`).toBe(width);
    const folder = process.env.SCREENSHOT_DIR;
    if (folder)
      await page.screenshot({ path: join(folder, `${view}-${look}.png`), fullPage: true, caret: 'initial' });
  }
}

async function ask(ticket, text) {
  await open('ask');
  await page.getByLabel('Ticket id').fill(ticket);
  await page.getByLabel('Question').fill(text);
  await click('Ask');
  await click('Open the record', 'link');
  await shows('Replay verified.');
}

test('the page is under 100 KB gzipped', () => {
  expect(gzipSync(readFileSync(packagePath('dist/console.html'))).length).toBeLessThan(100_000);
});

test('a wrong token is refused; the link signs in by itself and leaves the address', async () => {
  await open('tickets');
  await page.getByLabel('Token').fill('wrong');
  await page.keyboard.press('Enter');
  await shows('unknown or revoked');
  await inspect('sign-in');
  await page.goto(`${p.url}/console#token=${p.token}`);
  await shows('No answers yet');
  expect(page.url() + p.log()).not.toContain(p.token);
  await inspect('empty');
});

test('the suggested first question streams its answer', async () => {
  const { open: finish, opened } = gate();
  p.ollama.reply = async (response) => {
    response.write(part('Yes, you can. Per the refund policy, you have 30 days from delivery'));
    await opened;
    response.end(
      part(
        ' to ask for a refund, so you have 10 days left. Reply with your order number and we will start it.',
      ) + end(),
    );
  };
  await click('Ask it', 'link');
  await click('Ask');
  await shows('not checked yet');
  await texts('.streaming').toEqual([expect.stringMatching(/from delivery$/)]);
  await inspect('ask');
  finish();
  p.ollama.reply = quoting;
  await click('Open the record', 'link');
  await texts('mark').toEqual([expect.stringContaining('within 30 days')]);
  await texts('.steps .done strong').toEqual(['Recorded', 'Signed', 'Archived']);
});

test('a draft is previewed with progress, and published', async () => {
  await click('Policies', 'link');
  await shows('house style');
  await inspect('policies');
  await click('refunds', 'link');
  await click('Edit', 'link');
  await page.getByLabel('Draft').first().fill(shorterWindow);
  const { open: finish, opened } = gate();
  p.ollama.reply = after(opened);
  await click('Preview on recent questions');
  await shows('Tried 0 of 1');
  finish();
  await shows('1 of 1 questions would have another outcome');
  await page.reload();
  await shows('With the draft');
  await inspect('preview');
  await confirm('Publish');
  await shows('The next answer uses it.');
  expect(readFileSync(join(p.folder, 'refunds.md'), 'utf8')).toBe(shorterWindow);
});

test('the next answer differs, and Compare names the cause and the words', async () => {
  await ask('1002', question);
  await click('Compare with…', 'link');
  await page.getByLabel('First ticket').fill('1001');
  await page.getByLabel('Second ticket').fill('1002');
  await click('Compare');
  await shows('The policy changed.');
  await texts('del, ins').toEqual(['30', '14']);
  await inspect('compare');
});

test('the first answer shows the text as it was, what has changed since, and who else was told', async () => {
  await click('Ticket 1001', 'link');
  await shows('changed since');
  await texts('mark, del, ins').toEqual([expect.stringContaining('30 days'), '30', '14']);
  await inspect('answer');
  await click('Who else was answered from this version?', 'link');
  await shows('cited passage changed');
  await inspect('recall');
  expect(readFileSync(await saved('Download CSV'), 'utf8')).toMatch(/^\ufeff"ticket".*\r\n"1001",.*"yes"/s);
});

test('the style moves only when promoted, and can be rolled back', async () => {
  const inUse = async () => (await p.api.call('policy', { name: 'tone' })).content_hash;
  const original = await inUse();
  await open('policies/tone/edit');
  await page.getByLabel('Draft').first().fill(`${samples['tone.md']}\nPut the decision first.\n`);
  await confirm('Publish');
  await shows('Answers keep to @prod');
  await ask('1003', question);
  expect(await inUse()).toBe(original);
  await open('policies/tone');
  await confirm('Promote');
  await page.getByRole('button', { name: 'Roll back' }).waitFor();
  expect(await inUse()).not.toBe(original);
  await inspect('timeline');
  await confirm('Roll back');
  await expect.poll(inUse).toBe(original);
});

test('held answers form a queue, with the unsupported words marked', async () => {
  p.ollama.reply = saying('Of course. You can get a refund within 365 days, at https://refunds.example.com.');
  for (const ticket of ['2001', '2002'])
    await p.api.ask(ticket, 'It has been a while. Can I still send it back?');
  p.ollama.reply = quoting;
  await click('Held', 'link');
  await texts('mark').toEqual(Array(2).fill(['365 days', 'https://refunds.example.com']).flat());
  await inspect('held');
  await click('Approve');
  await texts('main h2').toEqual(['Ticket 2001']);
  await click('Reject');
  await shows('Nothing is waiting');
});

test('tickets are found by id, filtered by status and date, and paged', async () => {
  await click('Tickets', 'link');
  await texts('td a').toEqual(['2002', '2001', '1003', '1002', '1001']);
  await inspect('tickets');
  await page.getByLabel('Status').selectOption('rejected');
  await click('Find');
  await texts('td a').toEqual(['2001']);
  await open('tickets?ticket=1002');
  await texts('td a').toEqual(['1002']);
  await page.getByLabel('To (UTC)').fill('2020-01-01');
  await click('Find');
  await shows('No answers match');
  for (let more = 0; more < 21; more++) await p.api.ask('many', `${question} ${more}`);
  await open('tickets');
  await click('Older', 'link');
  await texts('td a').toEqual(['1001']);
  await open('tickets/many');
  await shows('Other answers on this ticket');
  await open('tickets/nobody');
  await shows('There is no answer for "nobody"');
  await inspect('error');
});

test('a question, an answer and a policy full of HTML and script show as text', async () => {
  const markup = '<img src=x onerror=alert(1)><script>alert(2)</script><b>refund</b>';
  await p.api.call('publish', { name: 'refunds' }, bytes(`${markup} bought.\n`));
  await ask('html', markup);
  for (const path of [
    'tickets/html',
    'tickets',
    'compare?a=1001&b=html',
    'policies/refunds',
    'policies/refunds/recall',
  ]) {
    await open(path);
    await shows('<script>alert(2)</script>');
    expect(await page.locator('main img, main script, main b').count()).toBe(0);
  }
  await page.evaluate(
    "document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }))",
  );
  expect([await page.evaluate('window.ran'), errors.splice(0)]).toEqual([
    undefined,
    [expect.stringContaining('Content Security Policy')],
  ]);
});

test('erasing asks first, and can be done by keyboard', async () => {
  await open('tickets/html');
  await click('Erase');
  await inspect('erase');
  await page.keyboard.press('Escape');
  expect((await p.api.call('show', { ticket: 'html' })).status).toBe('answered');
  for (const key of ['Enter', 'Tab', 'Enter']) await page.keyboard.press(key);
  await shows('The words have been erased');
});

test('downloaded evidence verifies with no sign-in and no request, and fails when altered', async () => {
  await open('tickets/1001');
  const [evidence, key] = [await saved('Download with text'), await saved('Public key')];
  await click('Sign out');
  await click('Verify', 'link');
  const before = requests.length;
  await page.getByLabel('Evidence file').setInputFiles(evidence);
  await page.getByLabel('Public key').setInputFiles(key);
  await shows('Evidence verified.');
  await texts('.checks .badge').toEqual(Array(7).fill('passed'));
  await inspect('verify');

  const forged = readFileSync(evidence, 'utf8').replace('30 days', '365 days');
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'forged.json'));
    return transfer;
  }, forged);
  await page.locator('.drop').first().dispatchEvent('drop', { dataTransfer });
  await shows('the answer is not the one that was signed');
  expect(requests.slice(before)).toEqual([]);
});

test("what a token's scope does not allow is not offered", async () => {
  const signIn = async (scope) => {
    await page.goto(
      `${p.url}/console#token=${(await p.api.call('createToken', { name: scope, scopes: [scope] })).token}`,
    );
    await texts('.account span').toEqual([scope]);
  };
  await signIn('ask');
  expect(await links()).toEqual(['Ask', 'Verify']);
  await signIn('audit');
  expect(await links()).toEqual(['Tickets', 'Held', 'Compare', 'Policies', 'Verify']);
  for (const [path, loaded] of [
    ['tickets/1001', 'Replay verified.'],
    ['policies/tone', 'first seen'],
  ]) {
    await open(path);
    await shows(loaded);
    expect(await page.locator('main').innerText()).not.toMatch(/Erase|Promote|Roll back|\bEdit\b/);
  }
});

test('nothing was loaded from elsewhere, and nothing went wrong unseen', () => {
  expect([requests.filter((url) => !url.startsWith(p.url) && !/^(blob|data):/.test(url)), errors]).toEqual([
    [],
    [],
  ]);
});
