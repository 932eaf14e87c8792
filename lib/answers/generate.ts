// One whole reply from the model, to a prompt that it has read whole.
import type { PolicyDocument } from '../core/document.ts';
import { Failure, isFailure } from '../core/failure.ts';
import type { Model, ModelInfo } from '../core/ports.ts';
import { buildMessages, buildRequest, type ChatRequest } from '../core/prompt.ts';
import type { PromptUse } from '../shapes/facts.ts';
import { draftFilter, withoutReasoning } from './reasoning.ts';

/** All that a reply depends on, but for the question. */
export interface Basis {
  documents: PolicyDocument[];
  prompt: PromptUse;
  model: ModelInfo;
}

export interface Generated {
  text: string;
  request: ChatRequest;
}

export interface GenerateOptions {
  signal?: AbortSignal | undefined;
  onDraft?: ((text: string) => void) | undefined;
  temperature?: number;
}

// Low, but not 0: a small model that loops would loop again on every retry.
const defaultTemperature = 0.2;
const smallestWindow = 4096;
// Room for the chat template's own tokens.
const templateTokens = 256;

const tooLong = ({ name, contextLength }: ModelInfo, bytes: number): Failure =>
  new Failure(
    'prompt_too_long',
    `The policies and question (${bytes} bytes) do not fit the ${contextLength}-token context of ${name}. Shorten them, or use a model with a longer context.`,
  );

/**
 * Context windows to try. Sizes double, because each change makes Ollama load the model again. The first is
 * an estimate, which saves memory; the last cannot be too small, since a token is at least one byte.
 */
function windowsFor(model: ModelInfo, bytes: number, replyTokens: number): number[] {
  const sized = (tokens: number): number =>
    Math.min(
      model.contextLength,
      Math.max(smallestWindow, 2 ** Math.ceil(Math.log2(tokens + templateTokens + replyTokens))),
    );
  if (model.refusesOverflow) return [...new Set([sized(bytes / 3), sized(bytes)])];
  if (bytes + templateTokens + replyTokens > model.contextLength) throw tooLong(model, bytes);
  return [sized(bytes)];
}

export async function complete(
  port: Model,
  request: ChatRequest,
  { signal, onDraft }: GenerateOptions,
): Promise<string | undefined> {
  const reply = await port.chat(request, { signal, onText: onDraft && draftFilter(onDraft) });
  if (reply.cutOff) return undefined;
  const text = withoutReasoning(reply.text).toWellFormed();
  if (!text) throw new Failure('model_incomplete', 'The model gave an empty answer. Ask again.');
  return text;
}

export const cutOff = (): Failure =>
  new Failure('model_incomplete', 'The model stopped at its length limit, so there is no answer. Ask again.');

export async function generate(
  port: Model,
  { documents, prompt, model }: Basis,
  question: string,
  { signal, onDraft, temperature = defaultTemperature }: GenerateOptions,
): Promise<Generated> {
  const messages = buildMessages(prompt, documents, question);
  const bytes = messages.reduce((sum, { content }) => sum + Buffer.byteLength(content), 0);
  const num_predict = model.mayReason ? 8192 : 2048;
  // Where reasoning may be marked only by its end, nothing is safe to show before the reply is whole.
  let live = model.mayReason ? undefined : onDraft;
  let failure = cutOff();

  for (const num_ctx of windowsFor(model, bytes, num_predict)) {
    const request = buildRequest(messages, model, { num_ctx, num_predict, temperature });
    try {
      const text = await complete(port, request, { signal, onDraft: live });
      if (text && model.mayReason) onDraft?.(text);
      if (text) return { text, request };
      [failure, live] = [cutOff(), undefined];
    } catch (error) {
      if (!isFailure(error, 'prompt_too_long')) throw error;
      failure = tooLong(model, bytes);
    }
  }
  throw failure;
}
