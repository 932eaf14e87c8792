// Runs the very handlers that deploy, in this process. Each starts when it is first called, as on Lambda.
import type { SQSBatchResponse } from 'aws-lambda';
import { type FunctionName, timeoutSeconds } from '../api/functions.ts';
import type { BufferedHandler } from '../api/lambda.ts';
import type { QueueName } from '../core/ports.ts';
import type { BackgroundEvent } from '../services/events.ts';
import type { Host } from '../services/runtime.ts';
import type { InvokeApi } from './gateway.ts';
import { installStreaming, isStreaming, lambdaContext } from './lambda-runtime.ts';

type Handler = (...input: unknown[]) => Promise<unknown>;

const modules: Record<FunctionName, () => Promise<{ create(host: Host): unknown }>> = {
  admin: () => import('../../functions/admin.ts'),
  answerer: () => import('../../functions/answerer.ts'),
  archive: () => import('../../functions/archive.ts'),
  ask: () => import('../../functions/ask.ts'),
  diff: () => import('../../functions/diff.ts'),
  evidence: () => import('../../functions/evidence.ts'),
  policies: () => import('../../functions/policies.ts'),
  replay: () => import('../../functions/replay.ts'),
  rerun: () => import('../../functions/rerun.ts'),
  site: () => import('../../functions/site.ts'),
  source: () => import('../../functions/source.ts'),
  tickets: () => import('../../functions/tickets.ts'),
  worker: () => import('../../functions/worker.ts'),
};

export interface LocalFunctions {
  api: InvokeApi;
  event(name: QueueName, event: BackgroundEvent): Promise<SQSBatchResponse>;
  /** The invocations that have not finished. */
  running: Set<Promise<unknown>>;
}

export function localFunctions(hostFor: (name: FunctionName) => Host, modelSeconds: number): LocalFunctions {
  installStreaming();
  const handlers = new Map<FunctionName, Handler>();
  const running = new Set<Promise<unknown>>();

  function invoke(name: FunctionName, inputFor: (handler: Handler) => unknown[]): Promise<unknown> {
    const call = modules[name]().then(({ create }) => {
      const handler = handlers.get(name) ?? (create(hostFor(name)) as Handler);
      handlers.set(name, handler);
      return handler(...inputFor(handler), lambdaContext(timeoutSeconds(name, modelSeconds)));
    });
    running.add(call);
    return call.finally(() => running.delete(call));
  }

  return {
    running,
    api: (name, event, stream) =>
      invoke(name, (handler) =>
        isStreaming(handler) ? [event, stream()] : [event],
      ) as ReturnType<BufferedHandler>,
    event: (name, event) => invoke(name, () => [event]) as Promise<SQSBatchResponse>,
  };
}
