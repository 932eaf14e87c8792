// In place of SQS, S3's notifications and the schedule. It keeps nothing on disk: the sweep finds what it loses.
import { randomUUID } from 'node:crypto';
import PQueue from 'p-queue';
import { deliveries } from '../api/functions.ts';
import type { QueueName } from '../core/ports.ts';
import type { BackgroundEvent } from '../services/events.ts';
import type { LocalFunctions } from './functions.ts';

export class Background {
  readonly #queues = {
    answerer: new PQueue({ concurrency: 2 }),
    // As many as a busy helpdesk has asks in flight, so that sealing gets its share of the one process.
    worker: new PQueue({ concurrency: 64 }),
    archive: new PQueue({ concurrency: 64 }),
  };
  readonly #timers = new Set<NodeJS.Timeout>();
  readonly #functions: LocalFunctions;
  readonly #retryMs: number;
  #nextSweep: NodeJS.Timeout | undefined;
  #stopped = false;

  constructor(functions: LocalFunctions, retryMs: number) {
    this.#functions = functions;
    this.#retryMs = retryMs;
  }

  message(queue: QueueName, body: string, delayMs: number): void {
    const record = { eventSource: 'aws:sqs', messageId: randomUUID(), body };
    this.#after(delayMs, () => this.#deliver(queue, { Records: [record] } as BackgroundEvent, deliveries));
  }

  objectCreated(bucket: string, key: string): void {
    const object = { key: encodeURIComponent(key).replaceAll('%2F', '/').replaceAll('%20', '+') };
    const record = {
      eventSource: 'aws:s3',
      eventName: 'ObjectCreated:Put',
      s3: { bucket: { name: bucket }, object },
    };
    this.#deliver('archive', { Records: [record] } as BackgroundEvent, 3);
  }

  /** The first sweep looks a day ahead: whatever was waiting for a message is waiting for one that has gone. */
  sweep(time: number = Date.now() + 86_400_000): void {
    this.#deliver('worker', { time: new Date(time).toISOString() }, 1);
    clearTimeout(this.#nextSweep);
    if (!this.#stopped) this.#nextSweep = setTimeout(() => this.sweep(Date.now()), 4 * this.#retryMs);
  }

  /** Resolves when nothing is running or ready to run. Work that is waiting out a delay does not count. */
  async idle(): Promise<void> {
    const queues = Object.values(this.#queues);
    const { running } = this.#functions;
    while (running.size || queues.some(({ size, pending }) => size + pending)) {
      await Promise.allSettled([...running, ...queues.map((queue) => queue.onIdle())]);
    }
  }

  stop(): void {
    this.#stopped = true;
    for (const timer of [...this.#timers, this.#nextSweep]) clearTimeout(timer);
    for (const queue of Object.values(this.#queues)) queue.clear();
  }

  #after(ms: number, action: () => void): void {
    if (ms === 0) action();
    else if (!this.#stopped) {
      const timer = setTimeout(() => this.#timers.delete(timer) && action(), ms);
      this.#timers.add(timer);
    }
  }

  #deliver(name: QueueName, event: BackgroundEvent, tries: number): void {
    if (this.#stopped) return;
    void this.#queues[name].add(async () => {
      const reply = await this.#functions.event(name, event).catch(() => undefined);
      const failed = !reply || reply.batchItemFailures.length > 0;
      if (failed && tries > 1) this.#after(this.#retryMs, () => this.#deliver(name, event, tries - 1));
    });
  }
}
