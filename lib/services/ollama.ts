import { Ollama } from 'ollama/browser';
import * as z from 'zod';
import { Failure } from '../core/failure.ts';
import { limits } from '../core/limits.ts';
import type { Model, ModelInfo } from '../core/ports.ts';
import { networkReason, withDeadline } from './invocation.ts';
import type { Secrets } from './secrets.ts';
import type { Settings } from './settings.ts';

export interface OllamaOptions {
  host: string;
  /** The model that `describe` means by default. */
  model: string;
  apiKey(): Promise<string | undefined>;
  callTimeoutMs: number;
  chatTimeoutMs: number;
}

const Listed = z.object({ name: z.string(), digest: z.string(), remote_host: z.string().optional() });
const Tags = z.object({ models: z.array(Listed).nullable() });
const Version = z.object({ version: z.string() });
const Shown = z.object({
  capabilities: z.array(z.string()).optional(),
  template: z.string().optional(),
  model_info: z.record(z.string(), z.unknown()).nullish(),
});
const Part = z.object({
  message: z.object({ content: z.string() }).optional(),
  done: z.boolean(),
  done_reason: z.string().optional(),
});

type Listed = z.infer<typeof Listed>;

const isCloud = ({ name, remote_host }: Listed): boolean => !!remote_host || /[:-]cloud$/.test(name);
const broken = (): Failure =>
  new Failure('model_incomplete', "The model's reply broke off, so there is no answer. Ask again.");

async function refusalOf(response: Response): Promise<Failure> {
  const { status } = response;
  const said = (await response.text()).slice(0, 300).toWellFormed();
  // The wording varies between versions, and a well-formed request has no other reason for a 400 like these.
  if (status === 400 && /context|length|too long|exceed/i.test(said))
    return new Failure('prompt_too_long', said);
  const code = status >= 500 || status === 429 ? 'model_unavailable' : 'model_refused';
  return new Failure(code, `Ollama answered ${status}: ${said}`);
}

/** The client skips a line that it cannot parse, and prints it. Here such a line ends the stream instead. */
function wholeLines(): TransformStream<Uint8Array, Uint8Array> {
  let partial = Buffer.alloc(0);
  const pass = (bytes: Buffer, output: TransformStreamDefaultController<Uint8Array>): void => {
    const lines = bytes
      .toString()
      .split('\n')
      .filter((line) => line.trim());
    for (const line of lines) JSON.parse(line);
    if (lines.length) output.enqueue(Buffer.from(`${lines.join('\n')}\n`));
  };
  return new TransformStream({
    transform(chunk, output) {
      const bytes = Buffer.concat([partial, chunk]);
      const end = bytes.lastIndexOf('\n') + 1;
      partial = bytes.subarray(end);
      if (partial.length > limits.requestBytes) throw broken();
      pass(bytes.subarray(0, end), output);
    },
    flush: (output) => pass(partial, output),
  });
}

export function openOllama(
  options: OllamaOptions,
): Model & { firstLocalChatModel(): Promise<string | undefined> } {
  /** A client for each request, because its own abort ends all of a client's streams, and none that is waiting. */
  async function clientFor(signal: AbortSignal, streamed = false): Promise<Ollama> {
    const key = await options.apiKey();
    return new Ollama({
      host: options.host,
      headers: key ? { authorization: `Bearer ${key}` } : {},
      async fetch(url, init) {
        const response = await fetch(url, { ...init, signal, redirect: 'error' });
        if (!response.ok) throw await refusalOf(response);
        return streamed ? new Response(response.body?.pipeThrough(wholeLines())) : response;
      },
    });
  }

  async function read<Reply>(
    shape: z.ZodType<Reply>,
    call: (client: Ollama) => Promise<unknown>,
    again = true,
  ): Promise<Reply> {
    try {
      const deadline = { ms: options.callTimeoutMs, reserveMs: 3000 };
      return shape.parse(await withDeadline(deadline, async (signal) => call(await clientFor(signal))));
    } catch (error) {
      if (error instanceof z.ZodError || error instanceof SyntaxError) {
        throw new Failure('model_refused', "The model server's reply is not Ollama's. Check OLLAMA_HOST.");
      }
      const failure =
        error instanceof Failure
          ? error
          : new Failure('model_unavailable', `Ollama did not answer (${networkReason(error)}). Try again.`);
      if (again && failure.kind.retryAfter) return read(shape, call, false);
      throw failure.code === 'prompt_too_long' ? new Failure('model_refused', failure.message) : failure;
    }
  }

  const listModels = async (): Promise<Listed[]> =>
    (await read(Tags, (client) => client.list())).models ?? [];
  const shown = new Map<string, z.infer<typeof Shown>>();
  async function show({ name, digest }: Listed): Promise<z.infer<typeof Shown>> {
    const details = shown.get(digest) ?? (await read(Shown, (client) => client.show({ model: name })));
    shown.set(digest, details);
    return details;
  }
  const canChat = async (model: Listed): Promise<boolean> =>
    (await show(model)).capabilities?.includes('completion') ?? true;

  return {
    async firstLocalChatModel() {
      for (const model of await listModels())
        if (!isCloud(model) && (await canChat(model))) return model.name;
      return undefined;
    },

    // Asked afresh each time: a model can be pulled again under the same name.
    async describe(name = options.model): Promise<ModelInfo> {
      const [models, { version }] = await Promise.all([
        listModels(),
        read(Version, (client) => client.version()),
      ]);
      const model = models.find((it) =>
        [name, `${name}:latest`].some((full) => full.toLowerCase() === it.name.toLowerCase()),
      );
      if (!model)
        throw new Failure('model_refused', `Ollama has no model "${name}". Pull it, or name another.`);
      if (!(await canChat(model)))
        throw new Failure('model_refused', `The model "${name}" cannot chat. Name another.`);
      const { capabilities, template, model_info } = await show(model);
      const contextLength = model_info?.[`${model_info['general.architecture']}.context_length`];
      if (typeof contextLength !== 'number') {
        throw new Failure(
          'model_refused',
          `Ollama gives no context length for "${name}", so no prompt is known to fit.`,
        );
      }
      const think = capabilities?.includes('thinking') ?? false;
      return {
        name,
        digest: model.digest,
        contextLength,
        serverVersion: version,
        think,
        refusesOverflow: !isCloud(model) && version.localeCompare('0.12.6', 'en', { numeric: true }) >= 0,
        mayReason: think || /<\/?think>/.test(template ?? ''),
      };
    },

    async chat(request, { signal: outer, onText }) {
      let connected = false;
      const finished = new AbortController();
      const stream = async (signal: AbortSignal): Promise<{ text: string; cutOff: boolean }> => {
        const parts = await (await clientFor(AbortSignal.any([signal, finished.signal]), true)).chat(request);
        connected = true;
        let text = '';
        let size = 0;
        for await (const raw of parts) {
          const { message, done, done_reason } = Part.parse(raw);
          const content = message?.content ?? '';
          text += content;
          size += Buffer.byteLength(content);
          if (size > limits.answerBytes) break;
          if (content) onText?.(content);
          if (done && done_reason !== 'stop' && done_reason !== 'length') throw broken();
          if (done) return { text, cutOff: done_reason === 'length' };
        }
        finished.abort();
        return { text, cutOff: true };
      };
      try {
        return await withDeadline({ ms: options.chatTimeoutMs, reserveMs: 10_000, signal: outer }, stream);
      } catch (error) {
        // Hanging up is what stops Ollama generating.
        finished.abort();
        if (error instanceof Failure) throw error;
        const reason = networkReason(error);
        if (reason === 'timed out')
          throw new Failure('model_timeout', 'The model did not finish in time. Try again.');
        throw connected
          ? broken()
          : new Failure('model_unavailable', `Ollama did not answer (${reason}). Try again.`);
      }
    },
  };
}

/** The model that a function's settings name. */
export function openModel({ settings, secrets }: { settings: Settings; secrets: Secrets }): Model {
  return openOllama({
    host: settings.OLLAMA_HOST,
    model: settings.OLLAMA_MODEL,
    apiKey: async () => settings.OLLAMA_SECRET_ID && secrets(settings.OLLAMA_SECRET_ID),
    callTimeoutMs: settings.SUPPORT_CALL_TIMEOUT_MS,
    chatTimeoutMs: settings.SUPPORT_MODEL_TIMEOUT_MS,
  });
}
