import { createToken, listTokens, revokeTokens } from '../lib/access/tokens.ts';
import { authenticator } from '../lib/api/authenticate.ts';
import { type ApiHandler, apiFunction } from '../lib/api/lambda.ts';
import { diagnose } from '../lib/policies/doctor.ts';
import { openApp } from '../lib/services/app.ts';
import { openModel } from '../lib/services/ollama.ts';
import type { Host } from '../lib/services/runtime.ts';
import { openBuckets } from '../lib/services/s3.ts';
import { openShelf } from '../lib/services/shelf.ts';
import { slicePage } from '../lib/store/listing.ts';

export function create(host: Host): ApiHandler {
  const app = openApp(host);
  const ports = { ...app, model: openModel(app), shelf: openShelf({ ...app, ...openBuckets(app.settings) }) };
  return apiFunction('admin', app, authenticator(app), {
    createToken: (holder, { caller }) => createToken(ports, holder, caller),
    tokens: async (window) => slicePage(await listTokens(ports.table), window),
    revokeToken: async ({ name }, { caller }) => ({ items: await revokeTokens(ports, name, caller) }),
    me: async (_, { caller }) => caller,
    status: (_, { caller }) => diagnose(ports, caller),
  });
}
