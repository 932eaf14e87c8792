// A helpdesk wired to Ticketproof, both ways: it waits for an answer, or it is told of one.
import { Webhook } from 'standardwebhooks';
import { type AnswerView, Client } from 'ticketproof/client';

export interface Helpdesk {
  /** May be called twice for one answer: use `answerId` to send it once. */
  reply(ticket: string, answerId: string, text: string): Promise<void>;
  handToPerson(ticket: string, why: string): Promise<void>;
}

export interface Message {
  id: string;
  ticket: string;
  text: string;
}

export interface Wiring {
  /** Asks, and waits for the model. */
  answerNow(message: Message): Promise<void>;
  /** Returns at once, so it suits a helpdesk that gives up after a few seconds. */
  answerLater(message: Message): Promise<void>;
  /** The handler for `webhookUrl`. Give it the raw body, and answer 2xx only if it resolves. */
  onWebhook(body: string, headers: Record<string, string>): Promise<void>;
}

/** `token` needs only the ask scope. */
export function wire(helpdesk: Helpdesk, url: string, token: string, webhookSecret: string): Wiring {
  const ticketproof = new Client({ url, token });
  const deliver = ({ ticket, answer_id, answer, status }: AnswerView): Promise<void> =>
    answer ? helpdesk.reply(ticket, answer_id, answer) : helpdesk.handToPerson(ticket, status);
  return {
    // The message's id is the key, so a message that is delivered twice is answered once.
    async answerNow({ id, ticket, text }) {
      await deliver(await ticketproof.ask(ticket, text, { idempotencyKey: id }));
    },
    async answerLater({ id, ticket, text }) {
      await ticketproof.ask(ticket, text, { idempotencyKey: id, async: true });
    },
    async onWebhook(body, headers) {
      const { data } = new Webhook(webhookSecret).verify(body, headers) as { data: AnswerView };
      const view = await ticketproof
        .call('show', { ticket: `${data.ticket}@${data.answer_id}` })
        .catch((error) => {
          // The webhook tells of every answer, and this token sees only its own.
          if (error.code !== 'not_found') throw error;
        });
      if (view && view.status !== 'pending') await deliver(view);
    },
  };
}
