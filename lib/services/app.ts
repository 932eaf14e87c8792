// The ports that nearly every function needs. Each adds the rest itself, and so bundles only those.
import { resolve } from 'node:path';
import { keyring } from '../core/keyring.ts';
import type { Uses } from '../core/ports.ts';
import { findPolicy, policySet } from '../policies/policy-set.ts';
import { openTable } from './dynamodb.ts';
import { later } from './invocation.ts';
import { readPolicyFolder } from './policy-folder.ts';
import { openReadproof } from './readproof.ts';
import { type Host, openRuntime, type Runtime } from './runtime.ts';
import { openSecrets, type Secrets } from './secrets.ts';

export type App = Runtime &
  Uses<'set' | 'locate' | 'readproof' | 'table' | 'keyring' | 'retryMs' | 'notifies' | 'later'> & {
    secrets: Secrets;
  };

export function openApp(host: Host): App {
  const { settings, log } = openRuntime(host);
  const { SUPPORT_SOURCE_URL: sourceUrl, READPROOF_SECRET_ID: keyId } = settings;
  const secrets = openSecrets(settings);
  const folder = resolve(settings.LAMBDA_TASK_ROOT ?? '', settings.SUPPORT_CONTEXT_DIR);
  const set = policySet({ ...readPolicyFolder(folder), namespace: settings.SUPPORT_NAMESPACE });
  return {
    settings,
    log,
    secrets,
    set,
    later,
    locate: (name) => (sourceUrl ? `${sourceUrl}/${name}` : (findPolicy(set, name).file as string)),
    readproof: openReadproof({
      endpoint: settings.READPROOF_ENDPOINT,
      apiKey: async () => keyId && secrets(keyId),
      timeoutMs: settings.SUPPORT_CALL_TIMEOUT_MS,
    }),
    table: openTable(settings),
    keyring: async () => keyring(await secrets(settings.RECORD_SECRET_ID)),
    retryMs: settings.SUPPORT_RETRY_MS,
    notifies: !!settings.SUPPORT_WEBHOOK_URL,
  };
}
