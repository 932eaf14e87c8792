import * as z from 'zod';
import { version } from '../core/version.ts';
import { Problem } from '../shapes/access.ts';
import { pathFields, type Route, type RouteName, routeList, takesJson } from './routes.ts';

function schemaOf(shape: z.ZodType, io: 'input' | 'output'): z.core.JSONSchema.BaseSchema {
  const { $schema, ...schema } = z.toJSONSchema(shape, { io });
  return schema;
}

const header = (name: string, description: string): object => ({
  name,
  in: 'header',
  description,
  schema: { type: 'string' },
});

/** The ways of asking, which headers choose. */
function askExtras(content: object): { parameters: object[]; responses: object } {
  const events = {
    schema: { type: 'string', description: '`draft` events, then one `answer` or one `error`.' },
  };
  return {
    parameters: [
      header('Idempotency-Key', 'A repeat with this key, on this ticket, returns the first result.'),
      header('Prefer', '`respond-async` returns 202 at once.'),
    ],
    responses: {
      200: { description: 'The record', content: { ...content, 'text/event-stream': events } },
      202: {
        description: 'The record so far',
        content,
        headers: { Location: { schema: { type: 'string' } } },
      },
    },
  };
}

function operationOf(name: RouteName, route: Route): object {
  const { properties = {}, required = [], ...input } = schemaOf(route.input, 'input');
  const inPath = pathFields(route);
  const inBody = Object.entries(properties).filter(([field]) => takesJson(route) && !inPath.includes(field));
  const parameters = Object.entries(properties)
    .filter(([field]) => inPath.includes(field) || !takesJson(route))
    .map(([field, schema]) => ({
      name: field,
      in: inPath.includes(field) ? 'path' : 'query',
      required: required.includes(field),
      schema,
    }));
  const body = {
    ...input,
    properties: Object.fromEntries(inBody),
    required: required.filter((field) => !inPath.includes(field)),
  };
  const content =
    typeof route.reply === 'string'
      ? { [route.reply]: {} }
      : { 'application/json': { schema: schemaOf(route.reply, 'output') } };
  const extras = name === 'ask' ? askExtras(content) : undefined;
  return {
    operationId: name,
    summary: route.summary,
    security: route.access === 'public' ? [] : [route.access].flat().map((scope) => ({ bearer: [scope] })),
    parameters: [...parameters, ...(extras?.parameters ?? [])],
    ...(route.upload && { requestBody: { required: true, content: { 'application/octet-stream': {} } } }),
    ...(inBody.length > 0 && {
      requestBody: { required: body.required.length > 0, content: { 'application/json': { schema: body } } },
    }),
    responses: {
      [route.status ?? 200]: { description: route.summary, content },
      ...extras?.responses,
      default: { $ref: '#/components/responses/Problem' },
    },
  };
}

export function openApiDocument(): Record<string, unknown> {
  const paths: Record<string, object> = {};
  for (const [name, route] of routeList) {
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operationOf(name, route) };
  }
  const problem = { 'application/problem+json': { schema: schemaOf(Problem, 'output') } };
  return {
    openapi: '3.1.0',
    info: { title: 'Ticketproof', version },
    servers: [{ url: '.' }],
    paths,
    components: {
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } },
      responses: { Problem: { description: 'An RFC 9457 problem document', content: problem } },
    },
  };
}
