import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { atEnd } from './files.ts';

export const chromiumPath =
  process.env.CHROMIUM_BIN ??
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find(existsSync);

/** A page in a real Chromium, with the errors that it logged and the addresses that it called. */
export async function openPage(options = {}) {
  const browser = await chromium.launch({
    executablePath: chromiumPath,
    args: ['--disable-background-networking', '--disable-quic'],
  });
  atEnd(() => browser.close());
  const page = await browser.newPage({
    viewport: { width: 1280, height: 800 },
    locale: 'en-GB',
    timezoneId: 'UTC',
    ...options,
  });
  page.setDefaultTimeout(20_000);
  const [errors, requests] = [[], []];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on(
    'console',
    (message) =>
      message.type() === 'error' && !message.text().includes('status of 4') && errors.push(message.text()),
  );
  page.on('request', (request) => requests.push(request.url()));
  return { page, errors, requests };
}
