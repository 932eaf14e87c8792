import { authenticator } from '../lib/api/authenticate.ts';
import { type ApiHandler, apiFunction } from '../lib/api/lambda.ts';
import { bodyOf } from '../lib/api/request.ts';
import { readPreview, startPreview } from '../lib/impact/preview.ts';
import { recall } from '../lib/impact/recall.ts';
import { describePolicy, listPolicies } from '../lib/policies/describe.ts';
import { history } from '../lib/policies/history.ts';
import { promote } from '../lib/policies/promote.ts';
import { publish } from '../lib/policies/publish.ts';
import { setup } from '../lib/policies/setup.ts';
import { openAppWithEvidence } from '../lib/services/app-with-evidence.ts';
import type { Host } from '../lib/services/runtime.ts';
import { openShelf } from '../lib/services/shelf.ts';
import { openQueues } from '../lib/services/sqs.ts';

export function create(host: Host): ApiHandler {
  const app = openAppWithEvidence(host);
  const ports = { ...app, shelf: openShelf(app), queues: openQueues(app) };
  return apiFunction('policies', app, authenticator(app), {
    setup: (_, { caller }) => setup(ports, caller),
    policies: (window) => listPolicies(ports, window),
    policy: ({ name }) => describePolicy(ports, name),
    history: ({ name, ...window }) => history(ports, name, window),
    publish: ({ name }, { caller, event }) => publish(ports, name, bodyOf(event), caller),
    promote: ({ name, snapshot_id }, { caller }) => promote(ports, name, snapshot_id, caller),
    recall: (query) => recall(ports, query),
    startPreview: ({ name, max_calls }, { event }) => startPreview(ports, name, bodyOf(event), max_calls),
    preview: ({ id, ...window }) => readPreview(ports.table, id, window),
  });
}
