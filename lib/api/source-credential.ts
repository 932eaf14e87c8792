import { sameSecret } from '../core/keyring.ts';
import type { Secrets } from '../services/secrets.ts';
import type { Settings } from '../services/settings.ts';
import type { Authenticate } from './pipeline.ts';

/** Knows one caller: readproofd, by the credential that `setup` registered. */
export function sourceAuthenticator(settings: Settings, secrets: Secrets): Authenticate {
  return async (token) =>
    sameSecret(token, await secrets(settings.SOURCE_SECRET_ID))
      ? { name: 'readproofd', scopes: [] }
      : undefined;
}
