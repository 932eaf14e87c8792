import { openTable } from '../lib/services/dynamodb.ts';
import { type EventHandler, eventFunction } from '../lib/services/events.ts';
import { openSigner } from '../lib/services/kms.ts';
import { type Host, openRuntime } from '../lib/services/runtime.ts';
import { openBuckets } from '../lib/services/s3.ts';
import { archiveOrAlarm, archiveOwed } from '../lib/work/archive-work.ts';

/** The only function that may write to the archive. It holds no secret, and cannot sign. */
export function create(host: Host): EventHandler {
  const { settings, log } = openRuntime(host);
  const ports = { ...openBuckets(settings), log, table: openTable(settings), signer: openSigner(settings) };
  return eventFunction(log, {
    object: (key) => archiveOrAlarm(ports, key),
    answer: (ref) => archiveOwed(ports, ref),
  });
}
