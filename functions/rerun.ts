import { rerun } from '../lib/answers/rerun.ts';
import { authenticator } from '../lib/api/authenticate.ts';
import { type ApiHandler, apiFunction } from '../lib/api/lambda.ts';
import { openAppWithEvidence } from '../lib/services/app-with-evidence.ts';
import { openModel } from '../lib/services/ollama.ts';
import type { Host } from '../lib/services/runtime.ts';

export function create(host: Host): ApiHandler {
  const app = openAppWithEvidence(host);
  const ports = { ...app, model: openModel(app) };
  return apiFunction('rerun', app, authenticator(app), {
    rerun: ({ ticket, model }) => rerun(ports, ticket, model),
  });
}
