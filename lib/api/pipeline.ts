// What happens to every request, whichever function it reaches.
import middy from '@middy/core';
import type * as z from 'zod';
import { asFailure, Failure } from '../core/failure.ts';
import type { Log } from '../core/ports.ts';
import { type Caller, holds } from '../shapes/access.ts';
import { noRoute } from './problems.ts';
import { jsonReply, problemReply, Reply } from './reply.ts';
import { type GatewayEvent, headerOf, inputOf } from './request.ts';
import {
  type ApiFunction,
  type Route,
  type RouteName,
  type RouteOutput,
  routeList,
  type routes,
} from './routes.ts';

/** Who holds this token, if anyone. */
export type Authenticate = (token: string) => Promise<Caller | undefined>;

export interface Call {
  caller: Caller;
  event: GatewayEvent;
}

export type Operation<Name extends RouteName> = (
  input: z.output<(typeof routes)[Name]['input']>,
  call: Call,
) => Promise<RouteOutput<Name> | Reply>;

/** One operation for each route that the table gives to a function. */
export type Operations<Owner extends ApiFunction> = {
  [Name in RouteName as (typeof routes)[Name]['function'] extends Owner ? Name : never]: Operation<Name>;
};

/** Filled in step by step. */
interface Exchange extends Call {
  name: RouteName;
  route: Route;
  input: unknown;
  started: number;
}

async function authorize(
  { route: { access }, event }: Exchange,
  authenticate?: Authenticate,
): Promise<Caller> {
  if (access === 'public') return { name: '', scopes: [] };
  const token = /^Bearer +(\S+)$/i.exec(headerOf(event, 'authorization') ?? '')?.[1];
  if (!token || !authenticate)
    throw new Failure('unauthorized', 'Send a token, as "Authorization: Bearer <token>".');
  const caller = await authenticate(token);
  if (!caller)
    throw new Failure('unauthorized', 'The token is unknown or revoked. Ask an admin for another.');
  if (access === 'source' || access.some((scope) => holds(caller, scope))) return caller;
  throw new Failure('forbidden', `This needs a token with the ${access.join(' or ')} scope.`);
}

export function reportFailure(log: Log, error: unknown, fields: Record<string, unknown>): Failure {
  const failure = asFailure(error);
  log.failure('request_failed', failure, { ...fields, status: failure.kind.status });
  // A refused policy or prompt stops every answer, whatever its status.
  if (failure.kind.fault !== 'caller') log.count('ServerErrors');
  return failure;
}

export function pipeline(
  log: Log,
  operations: Partial<Record<RouteName, unknown>>,
  authenticate?: Authenticate,
): (event: GatewayEvent) => Promise<Reply> {
  const fieldsOf = ({ name, caller, started }: Exchange): Record<string, unknown> => ({
    route: name,
    by: caller?.name,
    ms: Math.round(performance.now() - started),
  });
  // Each outside call has a deadline of its own, so middy needs none.
  const handler = middy<Exchange, Reply>({ timeoutEarlyInMillis: 0 })
    .before(({ event: exchange }) => {
      const { httpMethod, resource } = exchange.event;
      const found = routeList.find(
        ([name, { method, path }]) => method === httpMethod && path === resource && operations[name],
      );
      if (!found) throw noRoute();
      [exchange.name, exchange.route] = found;
    })
    .before(async ({ event: exchange }) => {
      exchange.caller = await authorize(exchange, authenticate);
      exchange.input = inputOf(exchange.route, exchange.event);
    })
    .after(({ event: exchange, response }) =>
      log.info('request', { ...fieldsOf(exchange), status: response?.status }),
    )
    .onError((request) => {
      const failure = reportFailure(log, request.error, fieldsOf(request.event));
      request.response = problemReply(failure, request.event.event.requestContext.requestId);
    })
    .handler(async ({ name, route, input, caller, event }) => {
      const result = await (operations[name] as (input: unknown, call: Call) => Promise<unknown>)(input, {
        caller,
        event,
      });
      return result instanceof Reply ? result : jsonReply(route.status ?? 200, result);
    });
  return (event) => handler({ event, started: performance.now() } as Exchange, {} as never);
}
