// What Lambda's Node runtime gives a function: a context, and the `awslambda` global for streaming.
import { randomUUID } from 'node:crypto';
import { Transform, type TransformCallback } from 'node:stream';
import type { LambdaContext } from '../services/invocation.ts';

export const preludeEnd = Buffer.alloc(8);

/** As on Lambda, the prelude goes out with the first write: a reply with no body has none. */
export class ResponseStream extends Transform {
  prelude: object | undefined;

  override _transform(chunk: Buffer, _encoding: string, done: TransformCallback): void {
    const head = this.prelude ? [Buffer.from(JSON.stringify(this.prelude)), preludeEnd] : [];
    this.prelude = undefined;
    done(null, Buffer.concat([...head, chunk]));
  }
}

const streaming = new WeakSet<object>();

export const isStreaming = (handler: object): boolean => streaming.has(handler);

export function installStreaming(): void {
  // The AWS SDK keeps state of its own in this global, so it is added to and not replaced.
  const runtime = Object.assign(Reflect.get(globalThis, 'awslambda') ?? {}, {
    streamifyResponse(handler: object): object {
      streaming.add(handler);
      return handler;
    },
    HttpResponseStream: {
      from: (stream: ResponseStream, prelude: object): ResponseStream => Object.assign(stream, { prelude }),
    },
  });
  Reflect.set(globalThis, 'awslambda', runtime);
}

export function lambdaContext(timeoutSeconds: number): LambdaContext {
  const end = Date.now() + timeoutSeconds * 1000;
  return { awsRequestId: randomUUID(), getRemainingTimeInMillis: () => end - Date.now() };
}
