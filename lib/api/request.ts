// From API Gateway's event to a route's input.
import type { APIGatewayProxyEvent } from 'aws-lambda';
import { decodeText } from '../core/bytes.ts';
import { Failure } from '../core/failure.ts';
import { limits } from '../core/limits.ts';
import { explain } from '../shapes/names.ts';
import { tooLarge } from './problems.ts';
import { type Route, takesJson } from './routes.ts';

export type GatewayEvent = Pick<
  APIGatewayProxyEvent,
  | 'httpMethod'
  | 'resource'
  | 'path'
  | 'headers'
  | 'pathParameters'
  | 'queryStringParameters'
  | 'body'
  | 'isBase64Encoded'
> & { requestContext: Pick<APIGatewayProxyEvent['requestContext'], 'requestId' | 'path'> };

export function headerOf({ headers }: GatewayEvent, name: string): string | undefined {
  return Object.entries(headers ?? {}).find(([key]) => key.toLowerCase() === name)?.[1];
}

export function bodyOf({ body, isBase64Encoded }: GatewayEvent): Uint8Array {
  const bytes = Buffer.from(body ?? '', isBase64Encoded ? 'base64' : 'utf8');
  if (bytes.length > limits.requestBytes) throw tooLarge();
  return bytes;
}

function jsonFields(bytes: Uint8Array): object {
  let value: unknown;
  try {
    value = bytes.length ? JSON.parse(decodeText(bytes)) : {};
  } catch {
    throw new Failure('invalid_request', 'The body must be JSON, in UTF-8.');
  }
  if (value && typeof value === 'object' && !Array.isArray(value)) return value;
  throw new Failure('invalid_request', 'The body must be a JSON object.');
}

export function inputOf(route: Route, event: GatewayEvent): unknown {
  const fields = takesJson(route) ? jsonFields(bodyOf(event)) : {};
  // API Gateway leaves path parameters encoded, and "@" is the only character of ours that a client encodes.
  const path = Object.entries(event.pathParameters ?? {}).map(([name, value]) => [
    name,
    value?.replace(/%40/g, '@'),
  ]);
  const query = Object.entries(event.queryStringParameters ?? {}).filter(([, value]) => value);
  if (takesJson(route) && query.length)
    throw new Failure('invalid_request', 'This route takes a JSON body, and no query.');
  const { data, error } = route.input.safeParse({ ...fields, ...Object.fromEntries([...query, ...path]) });
  if (data) return data;
  const overLimit = error.issues.some((issue) => issue.code === 'custom' && issue.params?.limit);
  throw new Failure(overLimit ? 'limit_exceeded' : 'invalid_request', explain(error).slice(0, 500));
}
