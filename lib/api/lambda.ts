// The two ways in which a Lambda can answer API Gateway: all at once, or as a stream.
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline as pipe } from 'node:stream/promises';
import type { APIGatewayProxyResult, StreamifyHandler } from 'aws-lambda';
import { invoke, type LambdaContext } from '../services/invocation.ts';
import type { Runtime } from '../services/runtime.ts';
import { type Authenticate, type Operations, pipeline } from './pipeline.ts';
import type { Reply } from './reply.ts';
import type { GatewayEvent } from './request.ts';
import { type ApiFunction, waitsOnModel } from './routes.ts';

export type BufferedHandler = (event: GatewayEvent, context: LambdaContext) => Promise<APIGatewayProxyResult>;
export type StreamingHandler = StreamifyHandler<GatewayEvent, void>;
export type ApiHandler = BufferedHandler | StreamingHandler;

async function buffered({ status: statusCode, headers, body }: Reply): Promise<APIGatewayProxyResult> {
  if (body instanceof Uint8Array) {
    return { statusCode, headers, body: Buffer.from(body).toString('base64'), isBase64Encoded: true };
  }
  return { statusCode, headers, body: typeof body === 'string' ? body : await text(body) };
}

export function apiFunction<Owner extends ApiFunction>(
  name: Owner,
  { settings, log }: Runtime,
  authenticate: Authenticate | undefined,
  operations: Operations<Owner>,
): ApiHandler {
  const answer = pipeline(log, operations, authenticate);
  if (!settings.SUPPORT_STREAMING || !waitsOnModel(name)) {
    const handler: BufferedHandler = (event, context) =>
      invoke(context, event.requestContext.requestId, async () => buffered(await answer(event)));
    return handler;
  }
  return awslambda.streamifyResponse<GatewayEvent, void>((event, stream, context) =>
    invoke(context, event.requestContext.requestId, async () => {
      const { status: statusCode, headers, body } = await answer(event);
      const output = awslambda.HttpResponseStream.from(stream, { statusCode, headers });
      // If the client has left, the work goes on without it.
      await pipe(body instanceof Readable ? body : Readable.from([body]), output).catch(() => {});
    }),
  );
}
