import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import type { Log, Queues } from '../core/ports.ts';
import { awsCaller, clientConfig } from './aws.ts';
import type { Settings } from './settings.ts';

const longestDelaySeconds = 900;

export function openQueues({ settings, log }: { settings: Settings; log: Log }): Queues {
  const client = new SQSClient({ ...clientConfig(settings), useQueueUrlAsEndpoint: false });
  const call = awsCaller('SQS', settings);
  const urls = {
    answerer: settings.SUPPORT_ANSWERER_QUEUE,
    worker: settings.SUPPORT_WORKER_QUEUE,
    archive: settings.SUPPORT_ARCHIVE_QUEUE,
  };
  return {
    async send(queue, job, delayMs = 0) {
      const DelaySeconds = Math.min(Math.max(0, Math.ceil(delayMs / 1000)), longestDelaySeconds);
      const command = new SendMessageCommand({
        QueueUrl: urls[queue],
        MessageBody: JSON.stringify(job),
        DelaySeconds,
      });
      await call((options) => client.send(command, options)).catch((error) =>
        log.failure('message_lost', error, job),
      );
    },
  };
}
