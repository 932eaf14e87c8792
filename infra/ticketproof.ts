import { Stack } from 'aws-cdk-lib';
import type { RestApi } from 'aws-cdk-lib/aws-apigateway';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import type { ISecret } from 'aws-cdk-lib/aws-secretsmanager';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import { Construct } from 'constructs';
import { routes } from '../lib/api/routes.ts';
import type { SettingsInput } from '../lib/services/settings.ts';
import { Background } from './background.ts';
import { consoleFile, FunctionCode } from './function-code.ts';
import { Functions } from './functions.ts';
import { Gateway } from './gateway.ts';
import { Monitoring } from './monitoring.ts';
import { checkChoices, type TicketproofProps } from './props.ts';
import { Storage } from './storage.ts';

export type { TicketproofProps } from './props.ts';

/** The whole service: API, functions, table, buckets, keys and alarms. Its functions come bundled. */
export class Ticketproof extends Construct {
  /** The API's address, with its stage path: what `SUPPORT_API_URL` is set to. */
  readonly url: string;
  readonly api: RestApi;
  /** The first admin token. */
  readonly adminToken: ISecret;
  /** With which a receiver checks webhooks, if there is a `webhookUrl`. */
  readonly webhookSecret: ISecret | undefined;
  readonly table: ITable;
  /** Evidence, under Object Lock. */
  readonly archive: IBucket;
  readonly alarmTopic: ITopic;

  constructor(scope: Construct, id: string, props: TicketproofProps) {
    super(scope, id);
    const choices = checkChoices(props);
    const code = new FunctionCode(choices.policyFolder);
    const { namespace, policies } = code.declaration;
    const storage = new Storage(this, 'Storage', choices);
    const background = new Background(this, 'Background', choices);
    const gateway = new Gateway(this, 'Gateway', choices, policies.filter(({ file }) => file).length);

    const { queues } = background;
    const secrets = { ...storage.secrets, readproof: props.readproofKey, ollama: props.ollamaKey };
    // A partial ARN is ambiguous where a name itself ends in a hyphen and six characters.
    const idOf = (secret?: ISecret): string | undefined =>
      secret && (secret.secretFullArn ?? secret.secretName);
    const settings: SettingsInput = {
      SUPPORT_SERVICE_NAME: Stack.of(this).stackName,
      SUPPORT_NAMESPACE: `${choices.namespace ?? namespace}.${choices.stage}`,
      SUPPORT_CONTEXT_DIR: code.contextDir,
      SUPPORT_CONSOLE_FILE: consoleFile,
      SUPPORT_STREAMING: `${gateway.streaming}`,
      SUPPORT_MODEL_TIMEOUT_MS: `${choices.modelTimeoutSeconds * 1000}`,
      SUPPORT_TABLE: storage.table.tableName,
      SUPPORT_EVIDENCE_BUCKET: storage.evidenceName,
      SUPPORT_ARCHIVE_BUCKET: storage.archive.bucketName,
      SUPPORT_POLICY_BUCKET: storage.policies.bucketName,
      SUPPORT_ANSWERER_QUEUE: queues.answerer.queueUrl,
      SUPPORT_WORKER_QUEUE: queues.worker.queueUrl,
      SUPPORT_ARCHIVE_QUEUE: queues.archive.queueUrl,
      SUPPORT_SIGNING_KEYS: storage.keys.map(({ keyId }) => keyId).join(','),
      SUPPORT_SOURCE_URL: gateway.url + routes.source.path.replace('/{name}', ''),
      SUPPORT_WEBHOOK_URL: choices.webhookUrl,
      READPROOF_ENDPOINT: choices.readproofUrl,
      OLLAMA_HOST: choices.ollamaUrl,
      OLLAMA_MODEL: choices.model,
      ADMIN_SECRET_ID: secrets.admin.secretArn,
      RECORD_SECRET_ID: secrets.record.secretArn,
      SOURCE_SECRET_ID: secrets.source.secretArn,
      WEBHOOK_SECRET_ID: idOf(secrets.webhook),
      READPROOF_SECRET_ID: idOf(secrets.readproof),
      OLLAMA_SECRET_ID: idOf(secrets.ollama),
    };
    const { byName } = new Functions(this, 'Functions', {
      code,
      settings,
      resources: { storage, queues, secrets },
      modelSeconds: choices.modelTimeoutSeconds,
      vpc: props.vpc,
      vpcSubnets: props.vpcSubnets,
      securityGroups: props.securityGroups,
    });
    gateway.connect(byName);
    background.connect(byName, storage);
    const monitoring = new Monitoring(this, 'Monitoring', {
      serviceName: settings.SUPPORT_SERVICE_NAME,
      alarmEmail: choices.alarmEmail,
      api: gateway.api,
      ask: byName.ask,
      background,
    });

    this.url = gateway.url;
    this.api = gateway.api;
    this.adminToken = secrets.admin;
    this.webhookSecret = secrets.webhook;
    this.table = storage.table;
    this.archive = storage.archive;
    this.alarmTopic = monitoring.topic;
  }
}
