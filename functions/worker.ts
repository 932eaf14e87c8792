import { openAppWithEvidence } from '../lib/services/app-with-evidence.ts';
import { type EventHandler, eventFunction } from '../lib/services/events.ts';
import type { Host } from '../lib/services/runtime.ts';
import { openQueues } from '../lib/services/sqs.ts';
import { openWebhook } from '../lib/services/webhook.ts';
import { settle } from '../lib/work/settle.ts';
import { sweep } from '../lib/work/sweep.ts';

export function create(host: Host): EventHandler {
  const app = openAppWithEvidence(host);
  const ports = { ...app, queues: openQueues(app), webhook: openWebhook(app) };
  return eventFunction(app.log, {
    answer: (ref) => settle(ports, ref),
    schedule: (time) => sweep(ports, time),
  });
}
