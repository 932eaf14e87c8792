// Chooses the readproofd and the model of a local stack. One that was configured and is down is an error.
import { dirname, join } from 'node:path';
import { randomHex } from '../core/bytes.ts';
import { Failure, orFailure } from '../core/failure.ts';
import { openOllama } from '../services/ollama.ts';
import type { Declaration } from '../shapes/policy-set.ts';
import type { Listening } from './http.ts';
import { standInName, startStandInModel } from './model.ts';
import { startReadproofd } from './readproofd.ts';
import type { LocalSettings } from './settings.ts';

export interface Upstream extends Listening {
  key: string | undefined;
  description: string;
}

const nothingToClose = async (): Promise<void> => {};

export async function chooseReadproofd(
  settings: LocalSettings,
  folder: string,
  { policies }: Declaration,
): Promise<Upstream> {
  const url = settings.READPROOF_ENDPOINT ?? settings.READPROOF_SERVER_URL;
  if (url) return { url, key: settings.READPROOF_API_KEY, description: url, close: nothingToClose };
  const key = randomHex(32);
  const roots = policies.flatMap(({ file }) => (file ? dirname(file) : []));
  return {
    ...(await startReadproofd(join(folder, 'readproofd'), roots, key)),
    key,
    description: 'embedded stand-in',
  };
}

async function standIn(why: string): Promise<Upstream & { name: string }> {
  return {
    ...(await startStandInModel()),
    key: undefined,
    name: standInName,
    description: `${standInName}, a stand-in (${why})`,
  };
}

export async function chooseModel(settings: LocalSettings): Promise<Upstream & { name: string }> {
  if (settings.SUPPORT_FAKE_MODEL) return standIn('SUPPORT_FAKE_MODEL is set');
  const { OLLAMA_HOST: url = 'http://127.0.0.1:11434', OLLAMA_API_KEY: key, OLLAMA_MODEL: named } = settings;
  const timeouts = { callTimeoutMs: settings.SUPPORT_CALL_TIMEOUT_MS, chatTimeoutMs: 0 };
  const ollama = openOllama({ host: url, model: '', apiKey: async () => key, ...timeouts });
  const name = named ?? (await orFailure(ollama.firstLocalChatModel()));
  if (typeof name === 'string')
    return { url, key, name, description: `${name}, on Ollama at ${url}`, close: nothingToClose };

  if (!settings.OLLAMA_HOST && !key)
    return standIn(name ? 'no Ollama found' : 'Ollama has no local chat model');
  throw (
    name ??
    new Failure('model_refused', `Ollama at ${url} has no local chat model. Pull one, or set OLLAMA_MODEL.`)
  );
}
