// What every outside call needs to know of the invocation that makes it: its id, and the time left.
import { AsyncLocalStorage } from 'node:async_hooks';

export interface LambdaContext {
  awsRequestId: string;
  getRemainingTimeInMillis(): number;
}

interface Invocation {
  requestId: string;
  endsAt: number;
  pending: Promise<unknown>[];
}

const current = new AsyncLocalStorage<Invocation>();

/** Runs a handler, then all that it left for later: Lambda freezes whatever is unfinished. */
export function invoke<Result>(
  context: LambdaContext,
  requestId: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const invocation: Invocation = {
    requestId,
    endsAt: Date.now() + context.getRemainingTimeInMillis(),
    pending: [],
  };
  return current.run(invocation, async () => {
    try {
      return await work();
    } finally {
      while (invocation.pending.length) await Promise.allSettled(invocation.pending.splice(0));
    }
  });
}

export function later(work: Promise<unknown>): void {
  current.getStore()?.pending.push(work);
}

export const requestId = (): string | undefined => current.getStore()?.requestId;

interface Deadline {
  ms: number;
  /** Time to leave the function, for recording and reporting a failure. */
  reserveMs?: number;
  signal?: AbortSignal | undefined;
}

/** Aborts `call` after `ms`, or sooner if the function would run out of time. */
export async function withDeadline<Result>(
  { ms, reserveMs = 1000, signal }: Deadline,
  call: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted();
  const left = (current.getStore()?.endsAt ?? Number.POSITIVE_INFINITY) - Date.now() - reserveMs;
  const controller = new AbortController();
  const timeUp = (): void => controller.abort(new DOMException('The deadline passed.', 'TimeoutError'));
  const timer = setTimeout(timeUp, Math.max(0, Math.min(ms, left)));
  const cancel = (): void => controller.abort();
  signal?.addEventListener('abort', cancel);
  try {
    return await call(controller.signal);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', cancel);
  }
}

/** Why a `fetch` failed, in words that hold nothing of the request. */
export function networkReason(error: unknown): string {
  const { name, cause } = error as { name?: string; cause?: { code?: string } };
  return name === 'TimeoutError' ? 'timed out' : (cause?.code ?? 'connection failed');
}
