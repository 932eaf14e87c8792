// A deterministic stand-in that speaks Ollama's protocol. It quotes the policy sentence that best matches.
import { createHash } from 'node:crypto';
import { type ChatRequest, questionHeader } from '../core/prompt.ts';
import { Library } from '../grounding/library.ts';
import { termsOf } from '../grounding/terms.ts';
import { type Listening, listen, readBody, sendJson } from './http.ts';

export const standInName = 'fake-deterministic';

const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

export function standInAnswer({ messages: [system, user] }: Pick<ChatRequest, 'messages'>): string {
  const prompt = user?.content ?? '';
  const asked = prompt.lastIndexOf(`\n${questionHeader}\n`);
  const [, ...pieces] = prompt.slice(0, asked).split(/^### (readproof:\S+) \((sha256:\w+)\)\n/m);
  const documents = pieces.flatMap((uri, index) => {
    const [hash, text = ''] = pieces.slice(index + 1, index + 3);
    return index % 3 ? [] : { uri, hash, text, content_hash: sha256(text) };
  });
  const style = documents.findIndex(({ text }) => system?.content.startsWith(text.trimEnd()));
  const match = new Library(documents, style).closest(
    termsOf(prompt.slice(asked + questionHeader.length + 1)),
  );
  const source = match && documents[match.document];
  if (!source) return 'The policies do not cover this question.';
  return `${match.sentence.text.slice(0, 2000)}\n\n(per ${source.uri}, ${source.hash})`;
}

const descriptions: Record<string, object> = {
  '/api/version': { version: '0.24.0' },
  '/api/tags': { models: [{ name: `${standInName}:latest`, digest: sha256(standInName) }] },
  '/api/show': {
    capabilities: ['completion'],
    model_info: { 'general.architecture': 'fake', 'fake.context_length': 2 ** 21 },
  },
};

export function startStandInModel(): Promise<Listening> {
  return listen(async (request, response) => {
    const body = await readBody(request);
    const description = descriptions[request.url as string];
    if (description) return sendJson(response, 200, description);
    if (request.url !== '/api/chat') return sendJson(response, 404, { error: 'not found' });
    const words = standInAnswer(JSON.parse(body.toString())).split(/(?= )/);
    const parts = [
      ...words.map((content) => ({ message: { content }, done: false })),
      { done: true, done_reason: 'stop' },
    ];
    response.writeHead(200, { 'content-type': 'application/x-ndjson' });
    response.end(parts.map((part) => `${JSON.stringify(part)}\n`).join(''));
  });
}
