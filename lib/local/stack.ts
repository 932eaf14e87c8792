// The whole product in one process.
import { once } from 'node:events';
import { createWriteStream } from 'node:fs';
import { join, resolve } from 'node:path';
import type { FunctionName } from '../api/functions.ts';
import { Failure } from '../core/failure.ts';
import { packagePath } from '../core/package-root.ts';
import type { QueueName } from '../core/ports.ts';
import { readPolicyFolder } from '../services/policy-folder.ts';
import type { SettingsInput } from '../services/settings.ts';
import { type LocalAws, startAws } from './aws.ts';
import { Background } from './background.ts';
import type { DataFolder } from './data-folder.ts';
import { localFunctions } from './functions.ts';
import { gateway } from './gateway.ts';
import { listen } from './http.ts';
import { buckets } from './s3.ts';
import type { LocalSettings } from './settings.ts';
import { tableName } from './table.ts';
import { chooseModel, chooseReadproofd } from './upstreams.ts';

export interface Stack {
  url: string;
  token: string;
  /** What stands behind each service. */
  uses: Record<string, string>;
  aws: LocalAws;
  background: Background;
  close(): Promise<void>;
}

/** Changes one function's settings, for instance to put a proxy between it and a service. */
export type Adjust = (name: FunctionName, settings: SettingsInput) => SettingsInput;

const graceMs = 2000;

/** Takes over `data`, and releases it when it closes or fails to start. */
export async function startStack(
  settings: LocalSettings,
  data: DataFolder,
  adjust: Adjust = (_, same) => same,
): Promise<Stack> {
  // Locally the SDK's clients reach only the stand-ins, so its notice about Node's age does not apply.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  const closers: (() => Promise<unknown>)[] = [data.release];
  const owned = <Part extends { close(): Promise<void> }>(part: Part): Part => {
    closers.push(part.close);
    return part;
  };
  const close = async (): Promise<void> => {
    while (closers.length) await closers.pop()?.();
  };

  try {
    const declaration = readPolicyFolder(settings.SUPPORT_CONTEXT_DIR);
    const token = settings.SUPPORT_API_TOKEN ?? data.secrets.admin;
    const log = createWriteStream(join(data.path, 'log.jsonl'), { flags: 'a', mode: 0o600 });
    closers.push(() => once(log.end(), 'close'));
    const model = owned(await chooseModel(settings));
    const readproofd = owned(await chooseReadproofd(settings, data.path, declaration));

    const functions = localFunctions(
      (name) => ({
        env: adjust(name, functionSettings),
        write: (line) => log.writable && log.write(`${line}\n`),
      }),
      settings.SUPPORT_MODEL_TIMEOUT_MS / 1000,
    );
    const background = new Background(functions, settings.SUPPORT_RETRY_MS);
    const { record, source, webhook } = data.secrets;
    const aws = owned(
      await startAws({
        folder: data.path,
        afterCrash: data.afterCrash,
        secrets: {
          admin: token,
          record,
          source,
          webhook: settings.SUPPORT_WEBHOOK_SECRET ?? webhook,
          readproof: readproofd.key,
          ollama: model.key,
        },
        onMessage: (queue, body, delayMs) => background.message(queue as QueueName, body, delayMs),
        onObject: (bucket, key) => bucket === buckets.evidence && background.objectCreated(bucket, key),
      }),
    );
    const functionSettings: SettingsInput = {
      SUPPORT_SERVICE_NAME: 'local',
      SUPPORT_NAMESPACE: settings.SUPPORT_NAMESPACE ?? declaration.namespace,
      SUPPORT_CONTEXT_DIR: resolve(settings.SUPPORT_CONTEXT_DIR),
      SUPPORT_CONSOLE_FILE: packagePath('dist', 'console.html'),
      SUPPORT_STREAMING: 'true',
      SUPPORT_CALL_TIMEOUT_MS: `${settings.SUPPORT_CALL_TIMEOUT_MS}`,
      SUPPORT_MODEL_TIMEOUT_MS: `${settings.SUPPORT_MODEL_TIMEOUT_MS}`,
      SUPPORT_RETRY_MS: `${settings.SUPPORT_RETRY_MS}`,
      SUPPORT_TABLE: tableName,
      SUPPORT_EVIDENCE_BUCKET: buckets.evidence,
      SUPPORT_ARCHIVE_BUCKET: buckets.archive,
      SUPPORT_POLICY_BUCKET: buckets.policies,
      SUPPORT_ANSWERER_QUEUE: 'answerer',
      SUPPORT_WORKER_QUEUE: 'worker',
      SUPPORT_ARCHIVE_QUEUE: 'archive',
      SUPPORT_SIGNING_KEYS: aws.keyIds.join(','),
      SUPPORT_WEBHOOK_URL: settings.SUPPORT_WEBHOOK_URL,
      READPROOF_ENDPOINT: readproofd.url,
      OLLAMA_HOST: model.url,
      OLLAMA_MODEL: model.name,
      ADMIN_SECRET_ID: 'admin',
      RECORD_SECRET_ID: 'record',
      SOURCE_SECRET_ID: 'source',
      WEBHOOK_SECRET_ID: 'webhook',
      READPROOF_SECRET_ID: readproofd.key && 'readproof',
      OLLAMA_SECRET_ID: model.key && 'ollama',
      AWS_REGION: aws.region,
      AWS_ENDPOINT_URL: aws.url,
      AWS_ACCESS_KEY_ID: aws.credentials.accessKeyId,
      AWS_SECRET_ACCESS_KEY: aws.credentials.secretAccessKey,
    };

    // Whatever is cut off after the grace period is owed work, which the next start picks up.
    closers.push(() => {
      background.stop();
      return Promise.race([background.idle(), once(AbortSignal.timeout(graceMs), 'abort')]);
    });
    const { url } = owned(
      await listen(gateway(functions.api), settings.PORT).catch((error: NodeJS.ErrnoException) => {
        throw new Failure(
          'misconfigured',
          `Cannot listen on port ${settings.PORT} (${error.code}). Set PORT to another.`,
        );
      }),
    );
    const uses = {
      policies: `${declaration.policies.map(({ name }) => name).join(', ')}; from ${resolve(settings.SUPPORT_CONTEXT_DIR)}`,
      model: model.description,
      readproofd: readproofd.description,
      'DynamoDB, S3': `embedded, in ${data.path}`,
      'KMS, SQS, secrets': 'a key file, an in-process queue, and secrets.json',
    };
    return { url, token, uses, aws, background, close };
  } catch (error) {
    await close();
    throw error;
  }
}
