import { canonical, hashOf } from '../core/bytes.ts';
import type { ChatRequest } from '../core/prompt.ts';
import type { Disclosure } from '../shapes/evidence.ts';
import type { Facts } from '../shapes/facts.ts';

type Commitments = Facts['commitments'];

/** The salt is erased with the words. Without it, not even a right guess can be confirmed. */
const commit = (salt: string, label: keyof Commitments, text: string): Promise<string> =>
  hashOf(`${salt}:${label}:${text}`);

export const commitRequest = (salt: string, request: ChatRequest): Promise<string> =>
  commit(salt, 'request', canonical(request));

export async function commitWords(words: Disclosure): Promise<Omit<Commitments, 'request'>> {
  const [question, text] = await Promise.all([
    commit(words.salt, 'question', words.question),
    commit(words.salt, 'text', words.answer),
  ]);
  return { question, text };
}
