// Failures as RFC 9457 problem documents, and the two that a gateway reports before any function runs.
import { STATUS_CODES } from 'node:http';
import { Failure } from '../core/failure.ts';
import { limits } from '../core/limits.ts';
import type { Problem } from '../shapes/access.ts';

export function problemOf(
  { code, kind: { status, fault }, message: detail }: Failure,
  request_id?: string,
): Problem {
  return {
    type: 'about:blank',
    title: STATUS_CODES[status] as string,
    status,
    code,
    fault,
    detail,
    request_id,
  };
}

export const noRoute = (): Failure =>
  new Failure('not_found', 'There is no such route. /openapi.json lists them.');

export const tooLarge = (): Failure =>
  new Failure('limit_exceeded', `The request is over the limit of ${limits.requestBytes} bytes.`);
