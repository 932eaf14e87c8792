// The built product as a process of its own, with a readproofd at a distance and a model of known speed.
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '../../lib/api/client.ts';
import { scratch } from '../support/files.ts';
import { end, part, scriptedOllama } from '../support/ollama.ts';
import { serve } from '../support/processes.ts';
import { proxy } from '../support/proxy.ts';
import { readproofd } from '../support/readproofd.ts';

const words = 'You can get a refund on anything you bought, within 30 days of its delivery.'.split(/(?= )/);

/** The model's first text comes halfway through `modelMs`, and the rest at its end. */
export async function served({ files, latency = 0, modelMs = 0 }) {
  const [folder, server] = [scratch(files), await readproofd()];
  const { url } = latency ? await proxy(server.url, () => sleep(latency)) : server;
  const ollama = await scriptedOllama({
    keepBodies: false,
    async reply(response) {
      await sleep(modelMs / 2);
      response.write(part(words[0]));
      await sleep(modelMs / 2);
      response.end(words.slice(1).map(part).join('') + end());
    },
  });
  const env = {
    SUPPORT_FAKE_MODEL: '0',
    SUPPORT_CONTEXT_DIR: folder,
    OLLAMA_HOST: ollama.url,
    READPROOF_ENDPOINT: url,
    READPROOF_API_KEY: server.key,
  };
  const cwd = scratch();
  const product = await serve({ cwd, env });
  const { token } = await new Client(product).call('createToken', { name: 'bench', scopes: ['admin'] });
  const api = new Client({ url: product.url, token });
  return Object.assign(product, {
    api,
    cwd,
    folder,
    upstream: { url, key: server.key, ollamaUrl: ollama.url },
    async archived(ticket) {
      while ((await api.call('list', { ticket })).items[0].evidence.state !== 'archived') await sleep(30);
    },
  });
}
