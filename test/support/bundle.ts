// Runs a built function in a process of its own, as Lambda would.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathFields, routes } from '../../lib/api/routes.ts';
import { packagePath } from '../../lib/core/package-root.ts';
import { scratch } from './files.ts';
import { mustExec } from './processes.ts';

export function gatewayEvent(name, input, headers, body) {
  const { method, path: resource } = routes[name];
  const path = resource.replace(/\{(\w+)\}/, (_, field) => input[field]);
  const fields = (inPath) =>
    Object.fromEntries(
      Object.entries(input).filter(([field]) => pathFields(routes[name]).includes(field) === inPath),
    );
  return {
    httpMethod: method,
    resource,
    path,
    pathParameters: fields(true),
    queryStringParameters: fields(false),
    headers,
    body: body ? Buffer.from(body).toString('base64') : null,
    isBase64Encoded: !!body,
    requestContext: { requestId: 'request', path: `/prod${path}` },
  };
}

/** A streamed reply's `result` is its prelude with its `body`, and `rest` is whatever follows a second delimiter. */
export async function invokeBundle(node, name, event, env) {
  const cwd = scratch({ 'event.json': JSON.stringify(event) });
  const files = ['test/support/lambda-host.mjs', `dist/functions/${name}/index.mjs`];
  await mustExec(
    node,
    files.map((file) => packagePath(file)),
    { env, cwd },
  );
  const { streamed, ...outcome } = JSON.parse(readFileSync(join(cwd, 'outcome.json'), 'utf8'));
  if (!streamed) return outcome;
  const [prelude, body, ...rest] = streamed.split('\0'.repeat(8));
  return { ...outcome, result: { ...JSON.parse(prelude), body }, preludeBytes: prelude.length, rest };
}
