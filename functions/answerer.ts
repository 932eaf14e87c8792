import { stepPreview } from '../lib/impact/preview-step.ts';
import { openApp } from '../lib/services/app.ts';
import { type EventHandler, eventFunction } from '../lib/services/events.ts';
import { openModel } from '../lib/services/ollama.ts';
import type { Host } from '../lib/services/runtime.ts';
import { openBuckets } from '../lib/services/s3.ts';
import { openQueues } from '../lib/services/sqs.ts';
import { answerQueued } from '../lib/work/answer-queued.ts';

/** All background work that needs the model, on a queue of its own so that sealing never waits behind it. */
export function create(host: Host): EventHandler {
  const app = openApp(host);
  const ports = { ...app, ...openBuckets(app.settings), model: openModel(app), queues: openQueues(app) };
  return eventFunction(app.log, {
    answer: (ref) => answerQueued(ports, ref),
    preview: (id) => stepPreview(ports, id),
  });
}
