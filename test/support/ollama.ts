import { setTimeout as sleep } from 'node:timers/promises';
import { listen, readBody, sendJson } from '../../lib/local/http.ts';
import { standInAnswer } from '../../lib/local/model.ts';
import { atEnd } from './files.ts';

export const part = (content) =>
  `${JSON.stringify({ message: { role: 'assistant', content }, done: false })}\n`;
export const end = (done_reason = 'stop') =>
  `${JSON.stringify({ message: { content: '' }, done: true, done_reason })}\n`;

export const saying = (text) => (response) => response.end(text.split(/(?= )/).map(part).join('') + end());
export const quoting = (response, request) => saying(standInAnswer(request))(response);
export const after =
  (wait, reply = quoting) =>
  async (response, request) => {
    await (typeof wait === 'number' ? sleep(wait) : wait);
    return reply(response, request);
  };

/** An Ollama whose replies a test writes. Like the real one, it cuts a long prompt short unless told not to. */
export async function scriptedOllama(overrides = {}) {
  const ollama = {
    version: '0.24.0',
    models: [{ name: 'scripted:latest', digest: 'a'.repeat(64) }],
    show: { capabilities: ['completion'] },
    contextLength: 2 ** 21,
    bytesPerToken: 4,
    reply: quoting,
    keepBodies: true,
    /** Each chat request, as the bytes that came. */
    bodies: [],
    requests: () => ollama.bodies.map((body) => JSON.parse(body)),
    ...overrides,
  };
  const server = await listen(async (request, response) => {
    const body = (await readBody(request)).toString();
    ollama.authorization = request.headers.authorization;
    if (request.url === '/api/version') return sendJson(response, 200, { version: ollama.version });
    if (request.url === '/api/tags') return sendJson(response, 200, { models: ollama.models });
    if (request.url === '/api/show') {
      const model_info = { 'general.architecture': 'test', 'test.context_length': ollama.contextLength };
      const own = ollama.models.find(({ name }) => name === JSON.parse(body).model);
      return sendJson(response, 200, { ...ollama.show, ...own?.show, model_info });
    }
    if (ollama.keepBodies) ollama.bodies.push(body);
    const chat = JSON.parse(body);
    const tokens = chat.messages.reduce((sum, { content }) => sum + content.length, 0) / ollama.bytesPerToken;
    if (chat.truncate === false && tokens > (chat.options?.num_ctx ?? 4096)) {
      return sendJson(response, 400, { error: 'the input length exceeds the context length' });
    }
    await ollama.reply(response, chat);
  });
  atEnd(server.close);
  return Object.assign(ollama, server);
}

/** For holding a reply back until a test opens it. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}
