import { expect, test } from 'vitest';
import { wire } from '../../docs/examples/helpdesk.ts';
import { listen, readBody } from '../../lib/local/http.ts';
import { atEnd } from '../support/files.ts';
import { saying } from '../support/ollama.ts';
import { product, question } from '../support/product.ts';

test("the docs' helpdesk sends each message one answer, both ways, and hands a held one to a person", async () => {
  const secret = btoa('a secret for the example');
  const receiver = await listen(async (request, response) => {
    await wiring.onWebhook(`${await readBody(request)}`, request.headers);
    response.end();
  });
  atEnd(receiver.close);
  const p = await product({ env: { SUPPORT_WEBHOOK_URL: receiver.url, SUPPORT_WEBHOOK_SECRET: secret } });
  const [sent, handed] = [new Map(), []];
  const desk = {
    reply: async (ticket, id, text) => sent.set(id, [ticket, text]),
    handToPerson: async (...why) => handed.push(why),
  };
  const wiring = wire(
    desk,
    p.url,
    (await p.api.call('createToken', { name: 'desk', scopes: ['ask'] })).token,
    secret,
  );

  for (const _ of ['delivered', 'twice']) {
    await wiring.answerNow({ id: 'm1', ticket: 'now', text: question });
    await wiring.answerLater({ id: 'm2', ticket: 'later', text: question });
  }
  await p.api.ask('not-ours', question);
  await p.idle();
  p.ollama.reply = saying('You have 365 days for a refund.');
  await wiring.answerLater({ id: 'm3', ticket: 'wrong', text: question });
  await p.idle();
  expect([...sent.values()]).toEqual(
    ['now', 'later'].map((ticket) => [ticket, expect.stringContaining('30 days')]),
  );
  expect([handed, (await p.items()).filter(({ notify }) => notify)]).toEqual([[['wrong', 'held']], []]);
});
