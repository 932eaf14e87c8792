// In place of API Gateway: turns each HTTP request into its event, and the function's reply back.
import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { APIGatewayProxyResult } from 'aws-lambda';
import { noRoute, tooLarge } from '../api/problems.ts';
import { problemReply } from '../api/reply.ts';
import type { GatewayEvent } from '../api/request.ts';
import { type ApiFunction, routeList } from '../api/routes.ts';
import type { Failure } from '../core/failure.ts';
import { limits } from '../core/limits.ts';
import { type Listener, readBody } from './http.ts';
import { preludeEnd, ResponseStream } from './lambda-runtime.ts';

/** Resolves to nothing if the function answered through the stream. */
export type InvokeApi = (
  name: ApiFunction,
  event: GatewayEvent,
  stream: () => ResponseStream,
) => Promise<APIGatewayProxyResult | undefined>;

const matchers = routeList.map(([, route]) => ({
  route,
  pattern: new RegExp(`^${route.path.replace('.', '\\.').replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}/?$`),
}));

function refuse(response: ServerResponse, failure: Failure): void {
  const { status, headers, body } = problemReply(failure);
  response.writeHead(status, headers).end(body);
}

function relay(response: ServerResponse): ResponseStream {
  const stream = new ResponseStream();
  stream.on('data', (chunk: Buffer) => {
    const end = response.headersSent ? -1 : chunk.indexOf(preludeEnd);
    if (end >= 0) {
      const { statusCode, headers } = JSON.parse(chunk.subarray(0, end).toString());
      response.writeHead(statusCode, headers);
    }
    response.write(end < 0 ? chunk : chunk.subarray(end + preludeEnd.length));
  });
  return stream.on('end', () => response.end());
}

export function gateway(invoke: InvokeApi): Listener {
  return async (request: IncomingMessage, response) => {
    const { pathname: path, searchParams } = new URL(`http://gateway${request.url}`);
    const body = await readBody(request, limits.requestBytes);
    const found = matchers.find(
      ({ route, pattern }) => route.method === request.method && pattern.test(path),
    );
    if (!found) return refuse(response, noRoute());
    if (body.length > limits.requestBytes) return refuse(response, tooLarge());

    const event: GatewayEvent = {
      httpMethod: found.route.method,
      resource: found.route.path,
      path,
      headers: request.headers as Record<string, string>,
      pathParameters: found.pattern.exec(path)?.groups ?? null,
      queryStringParameters: searchParams.size ? Object.fromEntries(searchParams) : null,
      body: body.length ? body.toString('base64') : null,
      isBase64Encoded: body.length > 0,
      requestContext: { requestId: randomUUID(), path },
    };
    const result = await invoke(found.route.function, event, () => relay(response));
    if (!result) return;
    const bytes = Buffer.from(result.body, result.isBase64Encoded ? 'base64' : 'utf8');
    response
      .writeHead(result.statusCode, {
        ...(result.headers as Record<string, string>),
        'content-length': bytes.length,
      })
      .end(bytes);
  };
}
