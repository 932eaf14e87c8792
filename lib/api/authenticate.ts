import { LRUCache } from 'lru-cache';
import { callerOf, firstTokenName, tokenPattern } from '../access/tokens.ts';
import { sameSecret } from '../core/keyring.ts';
import type { App } from '../services/app.ts';
import type { Caller } from '../shapes/access.ts';
import type { Authenticate } from './pipeline.ts';

/** Knows the named tokens in the table, and the first admin token in Secrets Manager. */
export function authenticator(app: App): Authenticate {
  // How long a token that was revoked or replaced may still work: 30 s by default.
  const ttl = 6 * app.retryMs;
  const fetchMethod = (token: string): Promise<Caller | undefined> => callerOf(app, token);
  const callers = new LRUCache<string, Caller>({ max: 1000, ttl, fetchMethod, ignoreFetchAbort: true });
  return async (token) => {
    if (tokenPattern.test(token)) return callers.fetch(token);
    const first = sameSecret(token, await app.secrets(app.settings.ADMIN_SECRET_ID, ttl));
    return first ? { name: firstTokenName, scopes: ['admin'] } : undefined;
  };
}
