// All that holds data. It outlives the stack, and its construct ids must never change.
import { Aws, Duration, Fn, RemovalPolicy } from 'aws-cdk-lib';
import { AttributeType, BillingMode, ProjectionType, Table } from 'aws-cdk-lib/aws-dynamodb';
import { AnyPrincipal, Effect, PolicyDocument, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Key, KeySpec, KeyUsage } from 'aws-cdk-lib/aws-kms';
import { LogGroup, RetentionDays } from 'aws-cdk-lib/aws-logs';
import {
  BlockPublicAccess,
  Bucket,
  BucketEncryption,
  type BucketProps,
  ObjectLockRetention,
} from 'aws-cdk-lib/aws-s3';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import { Construct } from 'constructs';
import { indexes } from '../lib/store/table.ts';
import { except } from './exceptions.ts';
import type { Choices } from './props.ts';

const removalPolicy = RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE;
const text = (name: string): { name: string; type: AttributeType } => ({ name, type: AttributeType.STRING });
const deny = { effect: Effect.DENY, principals: [new AnyPrincipal()] };

export class Storage extends Construct {
  readonly table: Table;
  readonly evidence: Bucket;
  /** Known before the bucket exists, which breaks the circle between it and the function that it triggers. */
  readonly evidenceName: string;
  readonly archive: Bucket;
  readonly policies: Bucket;
  /** Newest first. */
  readonly keys: Key[];
  readonly secrets: Record<'admin' | 'record' | 'source', Secret> & { webhook: Secret | undefined };
  readonly logs: LogGroup;

  constructor(scope: Construct, id: string, choices: Choices) {
    super(scope, id);
    this.table = this.#table();

    const stackUuid = Fn.select(2, Fn.split('/', Aws.STACK_ID));
    this.evidenceName = `evidence-${this.node.addr.slice(2, 10)}-${stackUuid}`;
    this.evidence = this.#bucket('Evidence', { bucketName: this.evidenceName });
    this.archive = this.#bucket('Archive', {
      objectLockDefaultRetention: ObjectLockRetention[choices.lockMode](Duration.days(choices.lockDays)),
    });
    // The lock protects a version. A delete marker would still hide it, and let another take its key.
    this.archive.addToResourcePolicy(
      new PolicyStatement({
        ...deny,
        actions: ['s3:DeleteObject'],
        resources: [this.archive.arnForObjects('*')],
      }),
    );
    this.policies = this.#bucket('Policies', {
      lifecycleRules: [
        { prefix: 'previews/', expiration: Duration.days(7), noncurrentVersionExpiration: Duration.days(1) },
      ],
    });

    this.keys = Array.from({ length: choices.keyGeneration }, (_, index) => {
      const signing = { keySpec: KeySpec.ECC_NIST_P256, keyUsage: KeyUsage.SIGN_VERIFY };
      return new Key(this, `SigningKey${index + 1}`, {
        ...signing,
        description: 'Signs Ticketproof receipts',
        removalPolicy,
      });
    }).reverse();

    this.secrets = {
      admin: this.#secret('AdminToken', 'The first admin token'),
      record: this.#secret('RecordKey', 'Authenticates records and tokens. Without it, none is accepted'),
      source: this.#secret('SourceToken', "readproofd's credential for reading policies"),
      webhook: choices.webhookUrl ? this.#secret('WebhookSecret', 'Signs webhooks') : undefined,
    };
    this.logs = new LogGroup(this, 'Logs', { retention: RetentionDays.THIRTEEN_MONTHS, removalPolicy });
  }

  #table(): Table {
    const inClear = { Bool: { 'aws:SecureTransport': 'false', 'aws:PrincipalIsAWSService': 'false' } };
    const table = new Table(this, 'Table', {
      partitionKey: text('pk'),
      sortKey: text('sk'),
      billingMode: BillingMode.PAY_PER_REQUEST,
      pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
      deletionProtection: true,
      resourcePolicy: new PolicyDocument({
        statements: [
          new PolicyStatement({ ...deny, actions: ['dynamodb:*'], resources: ['*'], conditions: inClear }),
        ],
      }),
      removalPolicy,
    });
    for (const [indexName, sort] of Object.entries(indexes)) {
      const keys = { partitionKey: text(indexName), sortKey: text(sort) };
      table.addGlobalSecondaryIndex({ indexName, ...keys, projectionType: ProjectionType.KEYS_ONLY });
    }
    return table;
  }

  #bucket(id: string, props: BucketProps): Bucket {
    const closed = {
      blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
      encryption: BucketEncryption.S3_MANAGED,
      enforceSSL: true,
    };
    const bucket = new Bucket(this, id, { ...closed, versioned: true, removalPolicy, ...props });
    except(
      bucket,
      'S1',
      'It holds no customer text, and each export and publication is logged with its caller.',
    );
    return bucket;
  }

  #secret(id: string, description: string): Secret {
    // 64 letters and digits are also valid base64, which a Standard Webhooks secret must be.
    // The punctuation is spelled out because MiniStack ignores `excludePunctuation`.
    const generateSecretString = {
      passwordLength: 64,
      excludeCharacters: '!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~',
    };
    const secret = new Secret(this, id, { description, generateSecretString, removalPolicy });
    except(
      secret,
      'SMG4',
      'Its other holder is outside this stack, or it must outlive what it signed: it is rotated by hand.',
    );
    return secret;
  }
}
