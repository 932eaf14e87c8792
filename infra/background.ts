// What starts work that no caller waits for: three queues, the evidence bucket's events, and the sweep.
import { Aws, Duration } from 'aws-cdk-lib';
import { Rule, Schedule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction } from 'aws-cdk-lib/aws-events-targets';
import { CfnPermission, type Function as Lambda } from 'aws-cdk-lib/aws-lambda';
import { SqsDestination } from 'aws-cdk-lib/aws-lambda-destinations';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import type { CfnBucket } from 'aws-cdk-lib/aws-s3';
import { Queue, QueueEncryption } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import { deliveries, timeoutSeconds } from '../lib/api/functions.ts';
import type { QueueName } from '../lib/core/ports.ts';
import type { Choices } from './props.ts';
import type { Storage } from './storage.ts';

const closed = { encryption: QueueEncryption.SQS_MANAGED, enforceSSL: true };

export class Background extends Construct {
  readonly deadLetters: Queue;
  readonly queues: Record<QueueName, Queue>;
  readonly #choices: Choices;

  constructor(scope: Construct, id: string, choices: Choices) {
    super(scope, id);
    this.#choices = choices;
    this.deadLetters = new Queue(this, 'DeadLetters', { ...closed, retentionPeriod: Duration.days(14) });
    const queue = (name: QueueName): Queue =>
      new Queue(this, name, {
        ...closed,
        visibilityTimeout: Duration.seconds(2 * timeoutSeconds(name, choices.modelTimeoutSeconds)),
        deadLetterQueue: { queue: this.deadLetters, maxReceiveCount: deliveries },
      });
    this.queues = { answerer: queue('answerer'), worker: queue('worker'), archive: queue('archive') };
  }

  connect({ answerer, worker, archive }: Record<QueueName, Lambda>, storage: Storage): void {
    const consume = (lambda: Lambda, queue: Queue, batchSize: number, maxConcurrency: number): void =>
      lambda.addEventSource(
        new SqsEventSource(queue, { batchSize, maxConcurrency, reportBatchItemFailures: true }),
      );
    // A cap on the queue's consumers reserves no concurrency, which a new account could not spare.
    consume(answerer, this.queues.answerer, 1, this.#choices.modelConcurrency);
    consume(worker, this.queues.worker, 10, 10);
    consume(archive, this.queues.archive, 10, 2);
    for (const lambda of [worker, archive])
      lambda.configureAsyncInvoke({ onFailure: new SqsDestination(this.deadLetters) });

    new Rule(this, 'Sweep', {
      schedule: Schedule.rate(Duration.minutes(1)),
      targets: [new LambdaFunction(worker)],
    });

    // On the bucket itself: `addEventNotification` would add a helper function to do the same.
    const permission = new CfnPermission(this, 'EvidenceMayInvokeArchive', {
      action: 'lambda:InvokeFunction',
      functionName: archive.functionArn,
      principal: 's3.amazonaws.com',
      sourceAccount: Aws.ACCOUNT_ID,
      sourceArn: `arn:${Aws.PARTITION}:s3:::${storage.evidenceName}`,
    });
    const bucket = storage.evidence.node.defaultChild as CfnBucket;
    bucket.notificationConfiguration = {
      lambdaConfigurations: [{ event: 's3:ObjectCreated:*', function: archive.functionArn }],
    };
    bucket.node.addDependency(permission);
  }
}
