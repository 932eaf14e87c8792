// Starts a real Ollama. It needs `ollama` on the PATH, and CHAT_MODEL_DIR: a small ChatML model's safetensors.
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { needsShared, samples, scratch, sharedText } from '../support/files.ts';
import { background, freePort, mustExec } from '../support/processes.ts';
import { product, question, verifiedExport } from '../support/product.ts';

let env;
beforeAll(async () => {
  // So small a model rambles to its length limit, unless it is stopped at the end of its first sentence.
  const modelfile = `FROM ${process.env.CHAT_MODEL_DIR}
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER stop ". "
PARAMETER stop """
"""
`;
  const home = scratch({ Modelfile: modelfile });
  env = { OLLAMA_HOST: `http://127.0.0.1:${await freePort()}`, OLLAMA_MODEL: undefined };
  const own = {
    env: { ...env, HOME: home, OLLAMA_MODELS: join(home, 'models'), OLLAMA_NO_CLOUD: '1' },
    cwd: home,
  };
  await background('ollama', ['serve'], own).until(() => fetch(`${env.OLLAMA_HOST}/api/version`));
  await mustExec('ollama', ['create', 'small', '-f', 'Modelfile'], own);
});

/** An empty or endless reply is a failure that a retry mends. */
async function answered(api, ticket, asked) {
  let drafts = '';
  const onDraft = (text) => {
    drafts += text;
  };
  const ask = (tries) =>
    api.ask(ticket, asked, { onDraft }).catch((error) => {
      if (error.code !== 'model_incomplete' || tries === 1) throw error;
      drafts = '';
      return ask(tries - 1);
    });
  const record = await ask(4);
  const text = record.answer ?? record.draft;
  console.info(`${asked}\n  ${record.status}: ${text.slice(0, 300)}`);
  expect(record).toMatchObject({
    model: 'small:latest',
    model_digest: expect.stringMatching(/^[0-9a-f]{64}$/),
  });
  expect(drafts.trim()).toBe(text);
  expect(await verifiedExport(api, ticket)).toMatchObject({ verified: true, answer: text });
}

test('a real model answers over the sample policies, and doctor finds it sound', async () => {
  const { api } = await product({ env });
  expect((await api.call('status', {})).checks.filter(({ state }) => state !== 'ok')).toEqual([]);
  await answered(api, '1001', question);
});

test.for([
  ['tau2-bench/airline-policy.md', 'How much is an extra bag?'],
  ['basecamp/hey-refund/v3-2021-02-19-d74d716.md', 'How long is my data kept after I cancel?'],
])('a real model answers over %s', async ([path, asked], context) => {
  needsShared(context);
  await answered((await product({ env, files: { 'policy.md': sharedText(path) } })).api, '1', asked);
});

test('a prompt past the context is refused, not cut', async () => {
  const { api } = await product({ env, files: { 'long.md': samples['refunds.md'].repeat(400) } });
  await expect(api.ask('1', question)).rejects.toMatchObject({
    code: 'prompt_too_long',
    message: expect.stringContaining('8192-token'),
  });
  expect(await api.call('show', { ticket: '1' })).toMatchObject({ status: 'failed', answer: null });
});
