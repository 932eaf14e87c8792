// Deploys the real stack to the LocalStack-compatible endpoint at AWS_ENDPOINT_URL, and tests it there.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GetObjectCommand, S3Client } from '@aws-sdk/client-s3';
import {
  CreateSecretCommand,
  GetSecretValueCommand,
  SecretsManagerClient,
} from '@aws-sdk/client-secrets-manager';
import { beforeAll, expect, test } from 'vitest';
import { Client } from '../../lib/api/client.ts';
import { randomHex } from '../../lib/core/bytes.ts';
import { packagePath } from '../../lib/core/package-root.ts';
import { verifyEvidence } from '../../lib/evidence/report.ts';
import { apiSuite } from '../support/api-suite.ts';
import { openPage } from '../support/browser.ts';
import { samples, scratch, shorterWindow } from '../support/files.ts';
import { scriptedOllama } from '../support/ollama.ts';
import { mustExec } from '../support/processes.ts';
import { question, verifiedExport } from '../support/product.ts';
import { readproofd } from '../support/readproofd.ts';

const endpoint = process.env.AWS_ENDPOINT_URL ?? 'http://127.0.0.1:4566';
const stage = `t${randomHex(3)}`;
const secrets = new SecretsManagerClient({ endpoint });
const policyFolder = scratch(samples);
const work = scratch();
let context;
let target;

async function cdk(command, more = {}, ...flags) {
  const settings = Object.entries({ ...context, ...more }).flatMap(([name, value]) => [
    '-c',
    `${name}=${value}`,
  ]);
  const env = {
    AWS_ENDPOINT_URL: endpoint,
    AWS_ENDPOINT_URL_S3: endpoint,
    CDK_DISABLE_CLI_TELEMETRY: 'true',
  };
  await mustExec(
    'npx',
    ['cdk', command, '--no-notices', '--output', join(work, 'out'), ...settings, ...flags],
    { cwd: packagePath(), env },
  );
}

async function deploy(more) {
  const file = join(work, 'outputs.json');
  await cdk('deploy', more, '--require-approval', 'never', '--outputs-file', file);
  return JSON.parse(readFileSync(file, 'utf8'))[`Ticketproof-${stage}`];
}

beforeAll(async () => {
  const [server, ollama] = await Promise.all([readproofd(), scriptedOllama()]);
  await secrets.send(new CreateSecretCommand({ Name: `readproof-${stage}`, SecretString: server.key }));
  context = {
    stage,
    policyFolder,
    emulatorUrl: endpoint,
    readproofUrl: server.url,
    readproofKeySecret: `readproof-${stage}`,
    ollamaUrl: ollama.url,
    model: 'scripted',
  };
  await cdk('bootstrap');
  const outputs = await deploy();
  const { SecretString: token } = await secrets.send(
    new GetSecretValueCommand({ SecretId: outputs.AdminTokenSecret }),
  );
  target = { url: outputs.ApiUrl, token, api: new Client({ url: outputs.ApiUrl, token }), ollama, outputs };
});

apiSuite(() => target);

test('the archive bucket holds a verified object, under the version that the record names', async () => {
  const { answer_id, evidence } = await target.api.call('show', { ticket: '1001' });
  const object = {
    Bucket: target.outputs.ArchiveBucket,
    Key: `tickets/1001/${answer_id}.answer.json`,
    VersionId: evidence.archive_version,
  };
  const { Body } = await new S3Client({ endpoint, forcePathStyle: true }).send(new GetObjectCommand(object));
  const [{ public_key_pem }] = (await target.api.call('keys', {})).items;
  expect([
    evidence.archive_version,
    (await verifyEvidence(await Body.transformToByteArray(), public_key_pem)).verified,
  ]).toEqual([expect.any(String), true]);
});

test('the console loads, signs in and shows an answer through API Gateway, under the stage path', async () => {
  const { page, errors } = await openPage();
  await page.goto(`${target.url}/console#token=${target.token}`);
  await page.getByRole('link', { name: '1001' }).click();
  await page.getByText('Replay verified.').waitFor();
  expect(errors).toEqual([]);
});

test('a second deploy, with an edited folder and a new signing key, leaves tickets and published policies intact', async () => {
  const { api } = target;
  const before = await api.call('list', { limit: 100 });
  writeFileSync(join(policyFolder, 'refunds.md'), 'Refunds within 99 days.\n');
  expect(await deploy({ keyGeneration: 2 })).toEqual(target.outputs);

  const findings = (await api.call('setup', {})).items[0].findings.map(({ mend }) => mend);
  expect(findings).toContain('ticketproof publish refunds context/policies/refunds.md');
  expect((await api.call('policy', { name: 'refunds' })).content).toBe(shorterWindow);
  expect((await api.call('list', { limit: 100 })).items.map(({ evidence, ...rest }) => rest)).toEqual(
    before.items.map(({ evidence, ...rest }) => rest),
  );
  expect((await api.ask('after', question)).answer).toContain('14 days');
  const [current, retired] = (await api.call('keys', {})).items;
  expect((await verifiedExport(api, 'after')).proved[0]).toContain(current.id);
  expect((await verifiedExport(api, '1001')).proved[0]).toContain(retired.id);
});
