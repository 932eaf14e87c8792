import type { Readable } from 'node:stream';
import type { Failure } from '../core/failure.ts';
import { problemOf } from './problems.ts';

/** For an operation that needs more than JSON with its route's status. */
export class Reply {
  readonly status: number;
  readonly headers: Record<string, string>;
  readonly body: string | Uint8Array | Readable;

  constructor(status: number, headers: Record<string, string>, body: Reply['body']) {
    this.status = status;
    this.headers = { 'cache-control': 'no-store', 'x-content-type-options': 'nosniff', ...headers };
    this.body = body;
  }
}

export const jsonReply = (status: number, value: unknown, headers?: Record<string, string>): Reply =>
  new Reply(status, { 'content-type': 'application/json', ...headers }, JSON.stringify(value));

export function problemReply(failure: Failure, requestId?: string): Reply {
  const { status, retryAfter } = failure.kind;
  return jsonReply(status, problemOf(failure, requestId), {
    'content-type': 'application/problem+json',
    ...(retryAfter && { 'retry-after': `${retryAfter}` }),
    ...(status === 401 && { 'www-authenticate': 'Bearer' }),
  });
}
