import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { bundleFunction } from '../../infra/bundle.ts';
import { functionNames } from '../../lib/api/functions.ts';
import { packagePath } from '../../lib/core/package-root.ts';
import { scratch } from '../support/files.ts';

// A folder may import from its own line and those above it.
const layers = [
  'core shapes',
  'store grounding',
  'evidence access',
  'policies',
  'answers',
  'impact',
  'work',
  'services',
  'api',
  'functions infra console',
  'local',
  'cli',
];
const folderOf = (path) => path.replace(/^lib\//, '').split('/')[0];
const rankOf = (path) => layers.findIndex((line) => line.split(' ').includes(folderOf(path)));

const sources = ['lib', 'functions', 'infra']
  .flatMap((top) => readdirSync(packagePath(top), { recursive: true }).map((file) => join(top, file)))
  .filter((path) => /\.tsx?$/.test(path))
  .map((path) => ({ path, text: readFileSync(packagePath(path), 'utf8') }));
const imports = sources.flatMap(({ path, text }) =>
  [...text.matchAll(/(?:from |import\(|import )'([^']+)'/g)].map(([, target]) => ({ path, target })),
);

test('imports run one way', () => {
  expect(sources.filter(({ path }) => rankOf(path) < 0)).toEqual([]);
  expect(
    imports.filter(
      ({ path, target }) => target.startsWith('.') && rankOf(join(dirname(path), target)) > rankOf(path),
    ),
  ).toEqual([]);
});

test('what the product does imports no SDK', () => {
  const sdk = imports.filter(({ target }) => /^(@aws|ollama|@middy)/.test(target));
  expect([...new Set(sdk.map(({ path }) => folderOf(path)))].sort()).toEqual(['api', 'local', 'services']);
});

test('only entry points read the environment', () => {
  const readers = sources.filter(({ text }) => /process\.env(?!\.\w+ = )/.test(text)).map(({ path }) => path);
  expect(readers.sort()).toEqual(['infra/bundle.ts', 'lib/cli/main.ts', 'lib/cli/scenario.ts']);
});

test('no function bundles a stand-in, or a client that it does not use', async () => {
  const clients = {};
  for (const name of functionNames) {
    const inputs = await bundleFunction(name, scratch());
    expect(inputs.filter((path) => /^lib\/(local|cli|console)/.test(path))).toEqual([]);
    clients[name] = [
      ...new Set(
        inputs.flatMap(
          (path) =>
            /node_modules\/(?:@aws-sdk\/client-(\w+)|(ollama))/.exec(path)?.slice(1).filter(Boolean) ?? [],
        ),
      ),
    ]
      .sort()
      .join(' ');
  }
  expect(clients).toEqual({
    ask: 'dynamodb ollama secrets sqs',
    answerer: 'dynamodb ollama s3 secrets sqs',
    admin: 'dynamodb ollama s3 secrets',
    rerun: 'dynamodb kms ollama s3 secrets',
    replay: 'dynamodb kms s3 secrets',
    diff: 'dynamodb kms s3 secrets',
    evidence: 'dynamodb kms s3 secrets',
    tickets: 'dynamodb kms s3 secrets sqs',
    policies: 'dynamodb kms s3 secrets sqs',
    worker: 'dynamodb kms s3 secrets sqs',
    archive: 'dynamodb kms s3',
    source: 's3 secrets',
    site: '',
  });
});
