import { Webhook } from 'standardwebhooks';
import { listen, readBody } from '../../lib/local/http.ts';
import { atEnd } from './files.ts';

const secret = `whsec_${Buffer.from('a secret for tests, 32 bytes long').toString('base64')}`;

/** A receiver that accepts only what is rightly signed. */
export async function helpdesk() {
  const desk = { status: 204, attempts: [], received: [] };
  const server = await listen(async (request, response) => {
    const body = (await readBody(request)).toString();
    const payload = new Webhook(secret).verify(body, request.headers);
    desk.attempts.push(request.headers['webhook-id']);
    if (desk.status < 300) desk.received.push(payload);
    response.writeHead(desk.status).end();
  });
  atEnd(server.close);
  return Object.assign(desk, {
    url: server.url,
    env: { SUPPORT_WEBHOOK_URL: server.url, SUPPORT_WEBHOOK_SECRET: secret },
  });
}
