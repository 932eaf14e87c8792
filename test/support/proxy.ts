import { Agent, request as send } from 'node:http';
import { listen, readBody } from '../../lib/local/http.ts';
import { atEnd } from './files.ts';

/**
 * Stands between a function and a service. `onCall` may return a fault: "refused", "lost" (done, but the
 * reply is not), "hung", or a function that rewrites the reply's body.
 */
export async function proxy(target, onCall, rewrite = (url) => url) {
  const agent = new Agent({ keepAlive: true });
  const server = await listen(async (request, response) => {
    const { method, url, headers } = request;
    const body = await readBody(request);
    const fault = await onCall({ method, url, headers, body });
    if (fault === 'hung') return;
    if (fault === 'refused') return void request.socket.destroy();
    const base = typeof target === 'function' ? target() : target;
    const { expect, ...forwarded } = headers;
    const upstream = send(base + rewrite(url), { method, headers: forwarded, agent }, async (reply) => {
      if (!fault) return reply.pipe(response.writeHead(reply.statusCode, reply.headers));
      const bytes = await readBody(reply).catch(() => '');
      if (fault === 'lost') request.socket.destroy();
      else response.writeHead(reply.statusCode).end(fault(bytes.toString()));
    });
    upstream.on('error', () => request.socket.destroy()).end(body);
    response.on('close', () => response.writableFinished || upstream.destroy());
  });
  atEnd(() => server.close().then(() => agent.destroy()));
  return server;
}

/** Such as "PutItem", "SendMessage", "S3 PUT" or "/v1/runs/mount". */
export function nameOf({ method, url, headers }) {
  if (headers['x-amz-target']) return headers['x-amz-target'].split('.')[1];
  return headers['x-amz-date'] ? `S3 ${method}` : url.split('?')[0];
}
