// From opening an address in Chromium to the view's content being there.
import { chromiumPath, openPage } from '../support/browser.ts';
import { bytes, question } from '../support/product.ts';
import { printTable, race } from './measure.ts';
import { policyFolder, refunds } from './policies.ts';
import { served } from './served.ts';

const views = {
  tickets: ['/tickets', 'a:text-is("old")'],
  answer: ['/tickets/old', 'text=Replay verified.'],
  compare: ['/compare?a=old&b=new', 'ins'],
  policy: ['/policies/refunds', '.badge:text-is("in use")'],
};

async function timeViews(count, size) {
  const server = await served({ files: policyFolder(count, size) });
  await server.api.ask('old', question);
  await server.api.call('publish', { name: 'refunds' }, bytes(refunds(size, 1)));
  await server.api.ask('new', question);
  await server.archived('new');
  const { page } = await openPage();
  await page.goto(server.link);
  await page.locator(views.tickets[1]).waitFor();
  const open =
    ([address, content]) =>
    async (round) => {
      // A new query makes the browser load the page again.
      await page.goto(`${server.url}/console?${round}${address.length}#${address}`);
      await page.locator(content).first().waitFor({ state: 'attached' });
    };
  return [`${count} × ${size / 1024} KB`, ...(await race(7, ...Object.values(views).map(open)))];
}

export async function run() {
  if (!chromiumPath) return console.info('Skipped: there is no chromium on the PATH.');
  printTable(['policies', ...Object.keys(views)], [await timeViews(3, 1024), await timeViews(30, 30 * 1024)]);
}
