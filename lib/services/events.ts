// Turns queue, schedule and bucket events into calls.
import type { S3Event, ScheduledEvent, SQSBatchResponse, SQSEvent, SQSRecord } from 'aws-lambda';
import type { Log } from '../core/ports.ts';
import { Job } from '../shapes/job.ts';
import type { AnswerKey } from '../shapes/record.ts';
import { invoke, type LambdaContext } from './invocation.ts';

export type BackgroundEvent = SQSEvent | S3Event | Pick<ScheduledEvent, 'time'>;
export type EventHandler = (event: BackgroundEvent, context: LambdaContext) => Promise<SQSBatchResponse>;

interface Listeners {
  answer(ref: AnswerKey): Promise<void>;
  preview?(id: string): Promise<void>;
  object?(key: string): Promise<void>;
  schedule?(time: string): Promise<void>;
}

export function eventFunction(log: Log, on: Listeners): EventHandler {
  /** A failed message alone is delivered again, and in the end goes to the dead-letter queue. */
  async function consume({ body, messageId }: SQSRecord): Promise<SQSBatchResponse['batchItemFailures']> {
    try {
      const job = Job.parse(JSON.parse(body));
      await ('preview' in job ? on.preview?.(job.preview) : on.answer(job));
      return [];
    } catch (error) {
      log.failure('message_failed', error, { message_id: messageId });
      return [{ itemIdentifier: messageId }];
    }
  }

  async function handle(event: BackgroundEvent): Promise<SQSBatchResponse> {
    if ('time' in event) await on.schedule?.(new Date(event.time).toISOString());
    const failures = await Promise.all(
      ('Records' in event ? event.Records : []).map(async (record) => {
        if (!('s3' in record)) return consume(record);
        // Keys in S3 events are form-encoded.
        await on.object?.(decodeURIComponent(record.s3.object.key.replaceAll('+', ' ')));
        return [];
      }),
    );
    return { batchItemFailures: failures.flat() };
  }

  return (event, context) => invoke(context, context.awsRequestId, () => handle(event));
}
