// One endpoint that stands in for DynamoDB, S3, KMS, SQS and Secrets Manager, so that the functions run
// unchanged, on the same SDK clients.
import { createHash, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { randomHex } from '../core/bytes.ts';
import { openDynalite } from './dynamodb.ts';
import { type Listening, listen, readBody, sendJson } from './http.ts';
import { openKeyFiles } from './keys.ts';
import { localS3 } from './s3.ts';
import { prepareTable } from './table.ts';

export interface AwsOptions {
  folder: string;
  afterCrash: boolean;
  secrets: Record<string, string | undefined>;
  onMessage(queue: string, body: string, delayMs: number): void;
  onObject(bucket: string, key: string): void;
}

export interface LocalAws extends Listening {
  region: string;
  credentials: { accessKeyId: string; secretAccessKey: string };
  keyIds: string[];
}

type Input = Record<'KeyId' | 'Message' | 'SecretId' | 'QueueUrl' | 'MessageBody', string> & {
  DelaySeconds: number;
};

export async function startAws({
  folder,
  afterCrash,
  secrets,
  onMessage,
  onObject,
}: AwsOptions): Promise<LocalAws> {
  const keys = openKeyFiles(join(folder, 'keys'));
  const s3 = await localS3(join(folder, 's3'), onObject);
  const actions: Record<string, (input: Input) => object> = {
    'TrentService.GetPublicKey': ({ KeyId }) => ({ PublicKey: keys.publicKey(KeyId).toString('base64') }),
    'TrentService.Sign': ({ Message }) => ({
      Signature: keys.sign(Buffer.from(Message, 'base64')).toString('base64'),
    }),
    'secretsmanager.GetSecretValue': ({ SecretId }) => ({ SecretString: secrets[SecretId] }),
    'AmazonSQS.SendMessage': ({ QueueUrl, MessageBody, DelaySeconds }) => {
      onMessage(QueueUrl, MessageBody, DelaySeconds * 1000);
      return {
        MessageId: randomUUID(),
        MD5OfMessageBody: createHash('md5').update(MessageBody).digest('hex'),
      };
    },
  };

  const dynamodb = await openDynalite(join(folder, 'dynamodb'));
  // Other users of this machine can reach the port, so the key id is itself the password, new at each start.
  const credentials = { accessKeyId: randomHex(16), secretAccessKey: 'unchecked' };
  const listening = await listen(
    async (request, response) => {
      const target = String(request.headers['x-amz-target'] ?? '');
      if (!request.headers.authorization?.includes(`Credential=${credentials.accessKeyId}/`)) {
        return sendJson(response, 403, { __type: 'AccessDeniedException' });
      }
      if (!target) return s3(request, response);
      const action = actions[target];
      if (!action) return dynamodb.serve(request, response);
      sendJson(
        response,
        200,
        action(JSON.parse((await readBody(request)).toString())),
        'application/x-amz-json-1.1',
      );
    },
    0,
    dynamodb.server,
  );
  const region = 'us-east-1';
  await prepareTable({ endpoint: listening.url, region, credentials }, afterCrash);
  const close = (): Promise<void> => dynamodb.drain().then(listening.close).then(dynamodb.scrub);
  return { url: listening.url, close, region, credentials, keyIds: keys.ids };
}
