import { erase } from '../lib/answers/erase.ts';
import { importLines } from '../lib/answers/import.ts';
import { review } from '../lib/answers/review.ts';
import { list, show } from '../lib/answers/show.ts';
import { authenticator } from '../lib/api/authenticate.ts';
import { type ApiHandler, apiFunction } from '../lib/api/lambda.ts';
import { openAppWithEvidence } from '../lib/services/app-with-evidence.ts';
import type { Host } from '../lib/services/runtime.ts';
import { openQueues } from '../lib/services/sqs.ts';

export function create(host: Host): ApiHandler {
  const app = openAppWithEvidence(host);
  const ports = { ...app, queues: openQueues(app) };
  return apiFunction('tickets', app, authenticator(app), {
    show: ({ ticket }, { caller }) => show(ports, ticket, caller),
    list: (filter, { caller }) => list(ports, filter, caller),
    review: ({ ticket, decision }, { caller }) =>
      review(ports, ticket, decision === 'approve' ? 'approved' : 'rejected', caller),
    erase: ({ ticket }, { caller }) => erase(ports, ticket, caller),
    import: async ({ records }, { caller }) => ({ items: await importLines(ports, records, caller) }),
  });
}
