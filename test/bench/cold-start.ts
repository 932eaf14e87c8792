// From the start of a process to a handler that is ready for its first event.
import { join } from 'node:path';
import { build } from 'esbuild';
import { forNode } from '../../infra/bundle.ts';
import { functionNames } from '../../lib/api/functions.ts';
import { packagePath } from '../../lib/core/package-root.ts';
import { scratch } from '../support/files.ts';
import { mustExec } from '../support/processes.ts';
import { product } from '../support/product.ts';
import { against, plainNode, printTable, race, ratio } from './measure.ts';

/** The least that any function on the AWS SDK loads, bundled as ours are. */
async function sdkAlone() {
  const outdir = scratch();
  const contents = "import { DynamoDBClient } from '@aws-sdk/client-dynamodb'; new DynamoDBClient();";
  const stdin = { contents, resolveDir: packagePath() };
  await build({ ...forNode, stdin, outdir, outExtension: { '.js': '.mjs' }, minify: true });
  return join(outdir, 'stdin.mjs');
}

export async function run() {
  const p = await product();
  const files = {
    'bare Node': join(scratch({ 'empty.mjs': '' }), 'empty.mjs'),
    "DynamoDB's client alone": await sdkAlone(),
    ...Object.fromEntries(
      functionNames.map((name) => [name, packagePath('dist/functions', name, 'index.mjs')]),
    ),
  };
  const env = { ...p.settingsOf('ask'), ...plainNode };
  const start = (file) => () => {
    const code = `globalThis.awslambda = { streamifyResponse: (it) => it }; await import(${JSON.stringify(file)});`;
    return mustExec(process.execPath, ['--input-type=module', '-e', code], { env });
  };
  const times = await race(21, ...Object.values(files).map(start));
  printTable(
    ['process', 'start', 'of bare', 'target'],
    Object.keys(files).map((name, at) => [
      name,
      times[at],
      ratio(times[at], times[0]),
      name === 'ask' ? against('2.4×', times[at] <= 2.4 * times[0]) : '',
    ]),
  );
}
