import pMap from 'p-map';
import { Failure, orFailure } from '../core/failure.ts';
import type { Model, Uses } from '../core/ports.ts';
import type { Caller } from '../shapes/access.ts';
import type { Check, Diagnosis } from '../shapes/policies.ts';
import type { Policy } from '../shapes/policy-set.ts';
import { allWell, type InspectPorts, inspectPolicy } from './inspect.ts';

async function checkReadproof(ports: InspectPorts & Uses<'set'>): Promise<Check[]> {
  const { policies } = ports.set;
  // Not /healthz, which tries neither the key nor the storage.
  const reply = await orFailure(ports.readproof.resource((policies[0] as Policy).uri));
  if (reply instanceof Failure) {
    const mend = 'Start readproofd, and check its URL and API key in the settings.';
    return [{ name: 'readproofd', state: 'failed', detail: reply.message, mend }];
  }
  const checks = await pMap(policies, (policy) => inspectPolicy(ports, policy), { concurrency: 8 });
  return [{ name: 'readproofd', state: 'ok', detail: 'It answers, and accepts our key.' }, ...checks.flat()];
}

async function checkModel(model: Model): Promise<Check[]> {
  const info = await orFailure(model.describe());
  if (info instanceof Failure) {
    const refused = info.code === 'model_refused';
    const mend = refused
      ? 'Pull the model with `ollama pull`, or correct the model name or API key in the settings.'
      : 'Start Ollama, and check its URL in the settings.';
    return [{ name: refused ? 'model' : 'ollama', state: 'failed', detail: info.message, mend }];
  }
  const server: Check = info.refusesOverflow
    ? {
        name: 'ollama',
        state: 'ok',
        detail: `Version ${info.serverVersion} refuses a prompt that does not fit.`,
      }
    : {
        name: 'ollama',
        state: 'note',
        detail: `Version ${info.serverVersion} may cut a prompt short with this model, so prompts are limited to one byte per token of context.`,
        mend: 'For longer policies, run a local model on Ollama 0.12.6 or later.',
      };
  const detail = `${info.name} (${info.digest.slice(0, 12)}) can chat, with a context of ${info.contextLength} tokens.`;
  return [server, { name: 'model', state: 'ok', detail }];
}

export async function diagnose(
  ports: InspectPorts & Uses<'set' | 'model'>,
  caller: Caller,
): Promise<Diagnosis> {
  const token: Check = {
    name: 'token',
    state: 'ok',
    detail: `"${caller.name}", with scope ${caller.scopes.join(', ')}.`,
  };
  const checks = [token, ...(await Promise.all([checkReadproof(ports), checkModel(ports.model)])).flat()];
  return { ok: allWell(checks), checks };
}
