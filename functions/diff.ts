import { diff } from '../lib/answers/diff.ts';
import { authenticator } from '../lib/api/authenticate.ts';
import { type ApiHandler, apiFunction } from '../lib/api/lambda.ts';
import { openAppWithEvidence } from '../lib/services/app-with-evidence.ts';
import type { Host } from '../lib/services/runtime.ts';

export function create(host: Host): ApiHandler {
  const app = openAppWithEvidence(host);
  return apiFunction('diff', app, authenticator(app), {
    diff: (refs, { caller }) => diff(app, refs, caller),
  });
}
