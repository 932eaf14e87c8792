// The local stack on a scratch folder, with the means to look behind its API.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DynamoDBClient, PutItemCommand, paginateScan } from '@aws-sdk/client-dynamodb';
import { marshall, unmarshall } from '@aws-sdk/util-dynamodb';
import { Client } from '../../lib/api/client.ts';
import { hashOf } from '../../lib/core/bytes.ts';
import { limits } from '../../lib/core/limits.ts';
import { verifyEvidence } from '../../lib/evidence/report.ts';
import { holdDataFolder } from '../../lib/local/data-folder.ts';
import { readLocalSettings } from '../../lib/local/settings.ts';
import { startStack } from '../../lib/local/stack.ts';
import { tableName as TableName } from '../../lib/local/table.ts';
import { checkedDocument } from '../../lib/policies/documents.ts';
import { atEnd, samples, scratch } from './files.ts';
import { scriptedOllama } from './ollama.ts';
import { cli } from './processes.ts';
import { proxy } from './proxy.ts';
import { readproofd } from './readproofd.ts';

export { firstQuestion as question } from '../../lib/core/sample.ts';

export const bytes = (value) => Buffer.from(typeof value === 'string' ? value : JSON.stringify(value));

export async function verifiedExport(api, ticket) {
  const [evidence, keys] = await Promise.all([
    api.call('evidence', { ticket, content: true }),
    api.call('keys', {}),
  ]);
  return verifyEvidence(bytes(evidence), keys.items.map(({ public_key_pem }) => public_key_pem).join(''));
}

/**
 * `hosted` serves policies from the bucket, as a deployment does. `watched` sends each outside call through
 * `product.onCall`, which may return a fault.
 */
export async function product({
  files = samples,
  env = {},
  model = {},
  server,
  hosted,
  watched,
  setUp = true,
} = {}) {
  const self = {
    folder: scratch(files),
    data: scratch(),
    ollama: await scriptedOllama(model),
    readproofd: server ?? (await readproofd()),
    onCall: () => undefined,
  };
  const through = async (service, target) =>
    (
      await proxy(
        target,
        (call) => {
          const [, from, url] = /^\/(\w+)(\/.*)$/.exec(call.url);
          return self.onCall({ ...call, url, service, from });
        },
        (url) => url.replace(/^\/\w+/, ''),
      )
    ).url;
  const proxies = watched && {
    AWS_ENDPOINT_URL: await through('aws', () => self.stack.aws.url),
    READPROOF_ENDPOINT: await through('readproofd', () => self.readproofd.url),
    OLLAMA_HOST: await through('ollama', () => self.ollama.url),
  };
  const given = {};
  const adjust = (name, settings) => ({
    ...Object.assign(given, settings),
    ...(hosted && { SUPPORT_SOURCE_URL: `${self.url}/sources` }),
    ...Object.fromEntries(Object.entries(proxies || {}).map(([setting, url]) => [setting, `${url}/${name}`])),
  });

  async function start(more = {}) {
    const settings = readLocalSettings({
      PORT: self.url ? new URL(self.url).port : '0',
      SUPPORT_CONTEXT_DIR: self.folder,
      READPROOF_ENDPOINT: self.readproofd.url,
      READPROOF_API_KEY: self.readproofd.key,
      OLLAMA_HOST: self.ollama.url,
      OLLAMA_MODEL: 'scripted',
      ...env,
      ...more,
    });
    const stack = await startStack(settings, await holdDataFolder(self.data), adjust);
    const { url: endpoint, region, credentials } = stack.aws;
    const dynamodb = new DynamoDBClient({ endpoint, region, credentials });
    Object.assign(self, { stack, dynamodb, url: stack.url, token: stack.token, api: new Client(stack) });
  }
  await start();
  atEnd(() => self.stack.close());
  if (setUp) await self.api.call('setup', {});

  const bucket = (name) => join(self.data, 's3', name);
  return Object.assign(self, {
    async restart(more) {
      await self.stack.close();
      await start(more);
    },
    settingsOf: (name) => adjust(name, given),
    idle: () => self.stack.background.idle(),
    sweep() {
      self.stack.background.sweep();
      return self.idle();
    },
    secrets(changes) {
      const path = join(self.data, 'secrets.json');
      writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), ...changes }));
    },
    /** Pushes all policy text out of the functions' memory, which a restart in one process does not. */
    async forget() {
      for (let count = 0; count < 8; count++) {
        const filler = Buffer.alloc(limits.policyBytes, `${count}`);
        await checkedDocument('filler', await hashOf(filler), filler);
      }
    },
    edit: (name, data) => writeFileSync(join(self.folder, name), data),
    cli: (...args) =>
      cli(args, { env: { SUPPORT_API_URL: self.url, SUPPORT_API_TOKEN: self.token }, cwd: self.folder }),
    http: (path, { headers, ...init } = {}) =>
      fetch(self.url + path, { ...init, headers: { authorization: `Bearer ${self.token}`, ...headers } }),
    async as(name, ...scopes) {
      return new Client({
        url: self.url,
        token: (await self.api.call('createToken', { name, scopes })).token,
      });
    },
    async items() {
      const items = [];
      for await (const page of paginateScan({ client: self.dynamodb }, { TableName }))
        items.push(...page.Items.map((item) => unmarshall(item)));
      return items;
    },
    putItem: (item) =>
      self.dynamodb.send(
        new PutItemCommand({ TableName, Item: marshall(item, { removeUndefinedValues: true }) }),
      ),
    /** Changes an answer's item as someone who can write only the table would. */
    async tamper({ answer_id }, change) {
      const item = (await self.items()).find(({ sk }) => sk === `ANSWER#${answer_id}`);
      change(item);
      await self.putItem(item);
    },
    objectPath: (name, key) => join(bucket(name), encodeURIComponent(key)),
    objects: (name) =>
      Object.fromEntries(
        readdirSync(bucket(name)).map((file) => [
          decodeURIComponent(file),
          readFileSync(join(bucket(name), file), 'utf8'),
        ]),
      ),
    log: () => readFileSync(join(self.data, 'log.jsonl'), 'utf8'),
  });
}
