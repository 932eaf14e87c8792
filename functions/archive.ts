import { openAppWithEvidence } from '../lib/services/app-with-evidence.ts';
import { type EventHandler, eventFunction } from '../lib/services/events.ts';
import type { Host } from '../lib/services/runtime.ts';
import { archiveOrAlarm, archiveOwed } from '../lib/work/archive-work.ts';

export function create(host: Host): EventHandler {
  const app = openAppWithEvidence(host);
  return eventFunction(app.log, {
    object: (key) => archiveOrAlarm(app, key),
    answer: (ref) => archiveOwed(app, ref),
  });
}
