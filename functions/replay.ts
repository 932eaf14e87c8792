import { replay } from '../lib/answers/replay.ts';
import { authenticator } from '../lib/api/authenticate.ts';
import { type ApiHandler, apiFunction } from '../lib/api/lambda.ts';
import { openAppWithEvidence } from '../lib/services/app-with-evidence.ts';
import type { Host } from '../lib/services/runtime.ts';

export function create(host: Host): ApiHandler {
  const app = openAppWithEvidence(host);
  return apiFunction('replay', app, authenticator(app), { replay: ({ ticket }) => replay(app, ticket) });
}
