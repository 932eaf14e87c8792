import { authenticator } from '../lib/api/authenticate.ts';
import { type ApiHandler, apiFunction } from '../lib/api/lambda.ts';
import { exportEvidence, publicKeys } from '../lib/evidence/export.ts';
import { openAppWithEvidence } from '../lib/services/app-with-evidence.ts';
import type { Host } from '../lib/services/runtime.ts';

export function create(host: Host): ApiHandler {
  const app = openAppWithEvidence(host);
  return apiFunction('evidence', app, authenticator(app), {
    evidence: ({ ticket, content }, { caller }) => exportEvidence(app, ticket, content, caller),
    keys: async () => ({ items: await publicKeys(app.signer), next: null }),
  });
}
