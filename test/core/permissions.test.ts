// Emulators enforce no IAM. This runs the API suite and the rarer paths, records each function's AWS calls,
// and holds them against that function's policy in the template.
import { beforeAll, expect, test } from 'vitest';
import { functionNames } from '../../lib/api/functions.ts';
import { apiSuite } from '../support/api-suite.ts';
import { quoting, saying } from '../support/ollama.ts';
import { bytes, product, question } from '../support/product.ts';
import { nameOf } from '../support/proxy.ts';
import { everything, synth } from '../support/template.ts';
import { helpdesk } from '../support/webhook.ts';

const made = Object.fromEntries(functionNames.map((name) => [name, new Set()]));

/** What IAM would be asked, as "action resource". */
function permissionsFor(call) {
  const [service, action] = call.headers['x-amz-target']?.split('.') ?? [];
  if (!service) {
    const [, bucket, prefix] = call.url.split('/');
    if (call.method === 'PUT') return [`s3:PutObject ${bucket}/${prefix}/*`];
    return [`s3:GetObject${call.url.includes('versionId') ? 'Version' : ''} ${bucket}/${prefix}/*`];
  }
  const input = JSON.parse(call.body);
  if (service.startsWith('DynamoDB'))
    return [`dynamodb:${action} table${input.IndexName ? `/index/${input.IndexName}` : ''}`];
  if (service === 'AmazonSQS') return [`sqs:${action} ${input.QueueUrl}`];
  return [service === 'TrentService' ? `kms:${action} key` : `secretsmanager:${action} ${input.SecretId}`];
}

/** A resource in the template, under its local name. */
function localName(resource) {
  const text = JSON.stringify(resource);
  const names = {
    table: /StorageTable/,
    key: /SigningKey/,
    evidence: /:::evidence-/,
    archive: /StorageArchive|Backgroundarchive/,
    policies: /StoragePolicies/,
    answerer: /Backgroundanswerer/,
    worker: /Backgroundworker/,
    admin: /AdminToken/,
    record: /RecordKey/,
    source: /SourceToken/,
    webhook: /WebhookSecret/,
    readproof: /readproof-key/,
    ollama: /ollama-key/,
  };
  const name = Object.keys(names).find((it) => names[it].test(text));
  return `${name}${/"(\/[\w/*]+)"\]+\}$/.exec(text)?.[1] ?? ''}`;
}

function granted(all, name) {
  const { Statement } = all('IAM::Policy').find(({ id }) => id.includes(`Functions${name}Role`)).Properties
    .PolicyDocument;
  return Statement.filter(
    ({ Action }) =>
      !/^(logs|xray):|sqs:GetQueue/.test([Action].flat().at(-1)) && !`${Action}`.includes('sqs:GetQueue'),
  ).flatMap(({ Action, Resource }) =>
    [Action].flat().flatMap((action) => [Resource].flat().map((it) => `${action} ${localName(it)}`)),
  );
}

let p;
let fault = () => {};
beforeAll(async () => {
  const env = { ...(await helpdesk()).env, OLLAMA_API_KEY: 'key', SUPPORT_RETRY_MS: '200' };
  p = await product({ setUp: false, hosted: true, watched: true, env });
  p.onCall = (call) => {
    if (call.service === 'aws')
      for (const permission of permissionsFor(call)) made[call.from].add(permission);
    return fault(call);
  };
});

apiSuite(() => p);

test('the rarer paths run too', async () => {
  const { api } = p;
  const { answer_id, ...line } = await api.call('show', { ticket: '1001' });
  await p.putItem({ pk: 'TICKET#full', sk: 'COUNT', n: 1000 });
  await expect(api.ask('full', question)).rejects.toThrow(/limit/);
  await api.call('import', { records: [{ ...line, ticket: 'full' }] });

  p.ollama.reply = saying('Refunds are open for 365 days.');
  await api.ask('reviewed', question);
  await p.idle();
  await api.call('review', { ticket: 'reviewed', decision: 'reject' });
  await p.idle();
  p.ollama.reply = quoting;

  // Lost messages and events, which leave the work to `evidence` and to the sweep.
  fault = (call) => call.from === 'ask' && nameOf(call) === 'SendMessage' && 'refused';
  const { background } = p.stack;
  const deliver = background.objectCreated;
  background.objectCreated = () => {};
  await api.call('publish', { name: 'refunds' }, bytes('Refunds: 7 days.'));
  await api.ask('unsealed', question);
  await api.call('evidence', { ticket: 'unsealed' });
  await api.ask('lost', question, { async: true });
  await p.sweep();

  // With readproofd down and no policy text in memory, from a bundle that is archived and one that is not.
  await api.call('publish', { name: 'refunds' }, bytes('Refunds: 8 days.'));
  await api.ask('sealed', question);
  await api.call('evidence', { ticket: 'sealed' });
  await api.call('publish', { name: 'refunds' }, bytes('Refunds: 9 days.'));
  background.stop();
  fault = ({ url }) => /^\/v1\/(replay|manifests)/.test(url) && 'refused';
  for (const ticket of ['1001', 'sealed']) {
    const { content_hash } = (await api.call('show', { ticket })).entries[0];
    const reads = [
      ['replay', { ticket }],
      ['rerun', { ticket }],
      ['diff', { a: ticket, b: '1002' }],
      ['recall', { name: 'refunds', version: content_hash }],
    ];
    for (const [route, input] of reads) {
      await p.forget();
      await api.call(route, input);
    }
  }

  await p.restart();
  fault = () => {};
  p.ollama.reply = (response) => response.writeHead(503).end();
  await api.ask('busy', question, { async: true });
  await p.sweep();
  p.ollama.reply = quoting;
  deliver.call(p.stack.background, 'evidence', `tickets/1001/${answer_id}.answer.json`);
  await p.idle();
});

test('each function is granted exactly the calls that it makes', () => {
  const { all } = synth(everything);
  for (const name of functionNames) {
    const grants = new Set(granted(all, name));
    // No call needs ListBucket, but without it S3 reports a missing object as forbidden.
    const listing = [...made[name]]
      .flatMap((it) => /^s3:GetObject\w* (\w+)/.exec(it)?.[1] ?? [])
      .map((bucket) => `s3:ListBucket ${bucket}`);
    expect([...grants].sort(), name).toEqual([...new Set([...made[name], ...listing])].sort());
  }
});
