// The three ways to ask over HTTP: wait, watch, or come back later.
import { PassThrough } from 'node:stream';
import { ask } from '../answers/ask.ts';
import type { AttemptPorts } from '../answers/attempt.ts';
import { viewOf } from '../answers/view.ts';
import { Failure } from '../core/failure.ts';
import { holds } from '../shapes/access.ts';
import type { AnswerView } from '../shapes/answers.ts';
import { refOf } from '../shapes/record.ts';
import { type Call, type Operation, reportFailure } from './pipeline.ts';
import { problemOf } from './problems.ts';
import { jsonReply, Reply } from './reply.ts';
import { headerOf } from './request.ts';

/** Proxies drop a stream that is silent for long. */
const keepAliveMs = 15_000;

type Answering = (onDraft?: (text: string) => void) => Promise<AnswerView>;

function eventStream(ports: AttemptPorts, { caller, event }: Call, answering: Answering): Reply {
  const body = new PassThrough();
  const write = (text: string): unknown => body.destroyed || body.write(text);
  const send = (name: string, data: object): unknown =>
    write(`event: ${name}\ndata: ${JSON.stringify(data)}\n\n`);
  const keepAlive = setInterval(() => write(':\n\n'), keepAliveMs);
  const finished = answering(holds(caller, 'audit') ? (text): unknown => send('draft', { text }) : undefined)
    .then((view) => send('answer', view))
    .catch((error: unknown) => {
      const failure = reportFailure(ports.log, error, { route: 'ask', by: caller.name });
      send('error', problemOf(failure, event.requestContext.requestId));
    })
    .finally(() => {
      clearInterval(keepAlive);
      body.end();
    });
  ports.later(finished);
  return new Reply(200, { 'content-type': 'text/event-stream' }, body);
}

export function askOperation(ports: AttemptPorts): Operation<'ask'> {
  return async ({ ticket, question }, call) => {
    const { caller, event } = call;
    const idempotencyKey = headerOf(event, 'idempotency-key');
    if (idempotencyKey !== undefined && !/^[ -~]{1,255}$/.test(idempotencyKey)) {
      throw new Failure('invalid_request', 'Idempotency-Key must be 1 to 255 printable ASCII characters.');
    }
    const queued = /\brespond-async\b/i.test(headerOf(event, 'prefer') ?? '');
    const answering: Answering = async (onDraft) => {
      const record = await ask(ports, { ticket, question, by: caller.name, idempotencyKey, queued, onDraft });
      return viewOf(await ports.keyring(), record, caller);
    };
    if (!queued) {
      return /\btext\/event-stream\b/i.test(headerOf(event, 'accept') ?? '')
        ? eventStream(ports, call, answering)
        : answering();
    }
    const view = await answering();
    // The path as the client sent it, so with its stage or base path.
    const location = event.requestContext.path.replace(/[^/]+\/ask\/?$/, refOf(view));
    return jsonReply(202, view, { location, 'preference-applied': 'respond-async' });
  };
}
