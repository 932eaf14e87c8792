import { askOperation } from '../lib/api/ask-operation.ts';
import { authenticator } from '../lib/api/authenticate.ts';
import { type ApiHandler, apiFunction } from '../lib/api/lambda.ts';
import { openApp } from '../lib/services/app.ts';
import { openModel } from '../lib/services/ollama.ts';
import type { Host } from '../lib/services/runtime.ts';
import { openQueues } from '../lib/services/sqs.ts';

export function create(host: Host): ApiHandler {
  const app = openApp(host);
  const ports = { ...app, model: openModel(app), queues: openQueues(app) };
  return apiFunction('ask', app, authenticator(app), { ask: askOperation(ports) });
}
