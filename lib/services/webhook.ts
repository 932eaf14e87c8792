import { Webhook } from 'standardwebhooks';
import { Failure } from '../core/failure.ts';
import type { Ports } from '../core/ports.ts';
import { networkReason, withDeadline } from './invocation.ts';
import type { Secrets } from './secrets.ts';
import type { Settings } from './settings.ts';

/** Signs as Standard Webhooks specifies. The URL is the deployment's, and a redirect is not followed. */
export function openWebhook({
  settings,
  secrets,
}: {
  settings: Settings;
  secrets: Secrets;
}): Ports['webhook'] {
  const { SUPPORT_WEBHOOK_URL: url, WEBHOOK_SECRET_ID: secretId } = settings;
  if (!url || !secretId) return undefined;
  return async (id, payload) => {
    const body = JSON.stringify(payload);
    const time = new Date();
    const headers = {
      'content-type': 'application/json',
      'webhook-id': id,
      'webhook-timestamp': `${Math.floor(time.getTime() / 1000)}`,
      'webhook-signature': new Webhook(await secrets(secretId)).sign(id, time, body),
    };
    const outcome = await withDeadline({ ms: 3 * settings.SUPPORT_CALL_TIMEOUT_MS }, async (signal) => {
      const response = await fetch(url, { method: 'POST', headers, body, redirect: 'manual', signal });
      await response.body?.cancel();
      return response.ok || `status ${response.status}`;
    }).catch(networkReason);
    if (outcome !== true) throw new Failure('unavailable', `The webhook failed (${outcome}).`);
  };
}
