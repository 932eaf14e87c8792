// What each function may do. A test holds this to the calls that each one makes, in both directions.
import { Aws } from 'aws-cdk-lib';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { ISecret } from 'aws-cdk-lib/aws-secretsmanager';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import type { FunctionName } from '../lib/api/functions.ts';
import type { QueueName } from '../lib/core/ports.ts';
import type { indexes } from '../lib/store/table.ts';
import type { Storage } from './storage.ts';

export type SecretName = 'admin' | 'record' | 'source' | 'webhook' | 'readproof' | 'ollama';

export interface Resources {
  storage: Storage;
  queues: Record<QueueName, IQueue>;
  secrets: Record<SecretName, ISecret | undefined>;
}

type Grant = [actions: string[], resources: string[]];

export function permissionsOf(
  name: FunctionName,
  { storage, queues, secrets }: Resources,
): PolicyStatement[] {
  const { tableArn } = storage.table;
  const evidence = `arn:${Aws.PARTITION}:s3:::${storage.evidenceName}`;
  const [archive, policies] = [storage.archive.bucketArn, storage.policies.bucketArn];
  const keys = storage.keys.map(({ keyArn }) => keyArn);

  const table = (...actions: string[]): Grant => [actions.map((action) => `dynamodb:${action}`), [tableArn]];
  const index = (...names: (keyof typeof indexes)[]): Grant => [
    ['dynamodb:Query'],
    names.map((it) => `${tableArn}/index/${it}`),
  ];
  const send = (...names: QueueName[]): Grant => [
    ['sqs:SendMessage'],
    names.map((it) => queues[it].queueArn),
  ];
  const secret = (...names: SecretName[]): Grant => [
    ['secretsmanager:GetSecretValue'],
    // A secret that was named, not given by its full ARN, ends in six more characters.
    names.flatMap((it) =>
      secrets[it] ? (secrets[it].secretFullArn ?? `${secrets[it].secretArn}-??????`) : [],
    ),
  ];
  // Without ListBucket, S3 answers 403 for an object that is merely not there.
  const read = (bucket: string, prefix: string, action = 's3:GetObject'): Grant[] => [
    [[action], [`${bucket}/${prefix}/*`]],
    [['s3:ListBucket'], [bucket]],
  ];
  const write = (bucket: string, prefix: string): Grant => [['s3:PutObject'], [`${bucket}/${prefix}/*`]];

  const signIn = [table('GetItem'), secret('admin', 'record')];
  const verify: Grant[] = [...read(evidence, 'tickets'), [['kms:GetPublicKey'], keys]];
  const readSealed = [...verify, ...read(archive, 'tickets', 's3:GetObjectVersion')];
  const seal: Grant[] = [table('PutItem'), write(evidence, 'tickets'), [['kms:Sign'], keys.slice(0, 1)]];
  const examine = [...signIn, table('Query'), secret('readproof'), ...readSealed];
  const answer = [
    table('GetItem', 'PutItem'),
    send('answerer', 'worker'),
    secret('record', 'readproof', 'ollama'),
  ];

  const grants: Record<FunctionName, Grant[]> = {
    ask: [...signIn, ...answer, table('UpdateItem', 'DeleteItem')],
    answerer: [...answer, ...read(policies, 'previews')],
    replay: examine,
    diff: examine,
    rerun: [...examine, secret('ollama')],
    evidence: [...examine, ...seal],
    tickets: [
      ...examine,
      table('PutItem', 'UpdateItem', 'DeleteItem', 'BatchGetItem'),
      index('by_time', 'by_status'),
      send('worker'),
    ],
    policies: [
      ...examine,
      table('PutItem', 'BatchGetItem'),
      index('by_time', 'by_root'),
      send('answerer'),
      secret('source'),
      ...read(policies, 'policies'),
      write(policies, 'policies'),
      write(policies, 'previews'),
    ],
    admin: [
      ...signIn,
      table('PutItem', 'Query'),
      secret('source', 'readproof', 'ollama'),
      ...read(policies, 'policies'),
    ],
    source: [secret('source'), ...read(policies, 'policies')],
    site: [],
    worker: [
      table('GetItem'),
      index('owed'),
      send('answerer', 'worker', 'archive'),
      secret('record', 'readproof', 'webhook'),
      ...readSealed,
      ...seal,
    ],
    archive: [table('GetItem', 'PutItem'), ...verify, ...read(archive, 'tickets'), write(archive, 'tickets')],
  };
  return grants[name]
    .filter(([, resources]) => resources.length)
    .map(([actions, resources]) => new PolicyStatement({ actions, resources }));
}
