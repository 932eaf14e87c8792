// Each built function in a process of its own, on its heaviest work with every limit reached.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { memoryMb } from '../../lib/api/functions.ts';
import { routes } from '../../lib/api/routes.ts';
import { limits } from '../../lib/core/limits.ts';
import { objectKey } from '../../lib/evidence/sealed.ts';
import { gatewayEvent, invokeBundle } from '../support/bundle.ts';
import { saying } from '../support/ollama.ts';
import { bytes, product, question } from '../support/product.ts';
import { against, printTable, range } from './measure.ts';
import { policyFolder, prose, refunds } from './policies.ts';

const lambdaNode = process.env.NODE24_BIN ?? process.execPath;
const size = Math.floor(limits.policyBytes / limits.policies);
const asked = `${question} ${prose(1, limits.questionBytes - question.length)}`;

export async function run() {
  const files = policyFolder(limits.policies, size);
  const model = { reply: saying(prose(2, limits.answerBytes)), keepBodies: false };
  const p = await product({ files, model, hosted: true });
  // The stack's own workers would take the work that the bundles are to do.
  p.stack.background.stop();
  const records = [];
  for (const n of range(20)) records.push(await p.api.ask(`${n}`, asked));
  await p.api.call('publish', { name: 'refunds' }, bytes(refunds(size, 1)));
  const queued = await p.api.ask('queued', asked, { async: true });

  const rows = [];
  async function measure(name, work, event) {
    const { result, peakMb, ms } = await invokeBundle(lambdaNode, name, event, p.settingsOf(name));
    if (result.statusCode >= 300 || result.batchItemFailures?.length)
      throw new Error(`${work} failed: ${JSON.stringify(result)}`);
    rows.push([name, work, peakMb, ms, against(`${memoryMb / 2} MB`, peakMb <= memoryMb / 2)]);
  }
  const call = (route, input, body, token = p.token) =>
    measure(
      routes[route].function,
      route,
      gatewayEvent(route, input, { Authorization: `Bearer ${token}` }, body),
    );
  const messages = (jobs) => ({
    Records: jobs.map(({ ticket, answer_id }) => ({
      eventSource: 'aws:sqs',
      messageId: answer_id,
      body: JSON.stringify({ ticket, answer_id }),
    })),
  });
  const batch = records.slice(0, 10);

  await call('ask', { ticket: 'new' }, JSON.stringify({ question: asked }));
  await measure('answerer', 'a queued ask', messages([queued]));
  await measure('worker', 'sealing ten', messages(batch));
  await measure('archive', 'archiving ten', messages(batch));
  if (!batch.every((record) => p.objects('archive')[objectKey(record, 'answer')]))
    throw new Error('the batch was not archived');
  await call('rerun', { ticket: '0' }, '{}');
  await call('replay', { ticket: '0' });
  await call('diff', { a: '0', b: 'new' });
  await call('evidence', { ticket: '0', content: 'true' });
  await call('list', { limit: '100' });
  await call('recall', { name: 'refunds', limit: '100' });
  await call('startPreview', { name: 'refunds' }, refunds(size, 2));
  await call('status', {});
  await call(
    'source',
    { name: 'refunds' },
    '',
    JSON.parse(readFileSync(join(p.data, 'secrets.json'))).source,
  );
  await call('console', {});
  printTable(['function', 'work', 'peak MB', 'cold time', 'target'], rows);
}
