import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { packagePath, samplesPath } from '../../lib/core/package-root.ts';

export const scratchRoot = realpathSync(tmpdir());

const cleanups = [];

/** Runs after the test file, newest first. */
export const atEnd = (cleanup) => cleanups.push(cleanup);

export async function cleanUp() {
  while (cleanups.length) await cleanups.pop()();
}

export function scratch(files = {}) {
  const folder = mkdtempSync(join(scratchRoot, 'ticketproof-test-'));
  atEnd(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  for (const [name, data] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), data);
  }
  return folder;
}

const policyFiles = (folder) =>
  Object.fromEntries(
    ['policies.json', 'refunds.md', 'shipping.md', 'tone.md'].map((name) => [
      name,
      readFileSync(join(folder, name), 'utf8'),
    ]),
  );

export const samples = policyFiles(samplesPath());
export const shorterWindow = samples['refunds.md'].replace('30 days', '14 days');

export const fixture = (...parts) => packagePath('test', 'fixtures', ...parts);

/** Outside data lives beside the checkout. A test that needs it skips where it is absent. */
export const shared = (...parts) => packagePath('..', 'shared', ...parts);
export const needsShared = ({ skip }) => skip(!existsSync(shared('data')), 'there is no ../shared folder');
export const seedPolicies = () => policyFiles(shared('seed', 'policies'));
export const sharedText = (path) => readFileSync(shared('data', path), 'utf8');

export const declare = (policies, namespace = 'acme') => JSON.stringify({ namespace, policies });
