// The typed client, for Node and for browsers. The CLI and the console use nothing else.
import { createParser } from 'eventsource-parser';
import type * as z from 'zod';
import { Failure } from '../core/failure.ts';
import { Problem } from '../shapes/access.ts';
import type { AnswerView } from '../shapes/answers.ts';
import type { Page } from '../shapes/names.ts';
import { pathFields, type Route, type RouteName, type RouteOutput, routes, takesJson } from './routes.ts';

export { Failure } from '../core/failure.ts';
export type { AnswerView } from '../shapes/answers.ts';
export type { RouteName, RouteOutput } from './routes.ts';

export type RouteInput<Name extends RouteName> = z.input<(typeof routes)[Name]['input']>;
type JsonRoute = Exclude<RouteName, 'source' | 'console'>;
type PagedRoute = 'list' | 'policies' | 'history' | 'recall' | 'preview' | 'tokens';

export interface ClientOptions {
  /** The API's address, with its stage path. */
  url: string;
  token?: string | undefined;
}

export interface AskOptions {
  /** A repeat with the same key returns the first result. */
  idempotencyKey?: string | undefined;
  /** Return at once, with a pending record. */
  async?: boolean | undefined;
  /** Receives unchecked text as the model writes it, if the token has the audit scope. */
  onDraft?: ((text: string) => void) | undefined;
}

function failureOf(body: unknown, status: number): Failure {
  const { data } = Problem.safeParse(body);
  if (data) return new Failure(data.code, data.detail, { cause: data });
  return new Failure(
    'unavailable',
    `The server answered ${status}, but not as Ticketproof does. Check its address.`,
  );
}

/** Every method throws a `Failure`, whose `code` is the problem document's. */
export class Client {
  readonly #url: string;
  readonly #token: string | undefined;

  constructor({ url, token }: ClientOptions) {
    this.#url = url.replace(/\/+$/, '');
    this.#token = token?.trim();
  }

  /** Calls a route by its name in the route table. `document` is the body of an upload. */
  async call<Name extends JsonRoute>(
    name: Name,
    input: RouteInput<Name>,
    document?: Uint8Array,
  ): Promise<RouteOutput<Name>> {
    return this.#read(name, await this.#send(routes[name], input, {}, document));
  }

  /** Every page of a list, each fetched when the one before has been used. */
  async *pages<Name extends PagedRoute>(
    name: Name,
    input: RouteInput<Name>,
  ): AsyncIterable<RouteOutput<Name>> {
    let cursor: string | null | undefined = input.cursor;
    do {
      const page: RouteOutput<Name> = await this.call(name, { ...input, cursor });
      yield page;
      cursor = (page as Page<unknown>).next;
    } while (cursor);
  }

  async ask(ticket: string, question: string, options: AskOptions = {}): Promise<AnswerView> {
    const response = await this.#send(
      routes.ask,
      { ticket, question },
      {
        ...(options.idempotencyKey !== undefined && { 'idempotency-key': options.idempotencyKey }),
        ...(options.async ? { prefer: 'respond-async' } : options.onDraft && { accept: 'text/event-stream' }),
      },
    );
    if (!response.body || !response.headers.get('content-type')?.startsWith('text/event-stream')) {
      return this.#read('ask', response);
    }
    let outcome: AnswerView | Failure = new Failure(
      'unavailable',
      'The stream broke off. `show` says how the answer ended.',
    );
    const parser = createParser({
      onEvent({ event, data }) {
        if (event === 'draft') options.onDraft?.(JSON.parse(data).text);
        if (event === 'answer') outcome = routes.ask.reply.parse(JSON.parse(data));
        if (event === 'error') outcome = failureOf(JSON.parse(data), response.status);
      },
    });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    const next = async (): Promise<string | undefined> => (await reader.read().catch(() => undefined))?.value;
    for (let chunk = await next(); chunk !== undefined; chunk = await next()) parser.feed(chunk);
    if (outcome instanceof Failure) throw outcome;
    return outcome;
  }

  async #send(
    route: Route,
    input: object,
    headers: Record<string, string>,
    document?: Uint8Array,
  ): Promise<Response> {
    const fields = new Map(Object.entries(input).filter(([, value]) => value !== undefined));
    let path = route.path;
    for (const field of pathFields(route)) {
      const value = `${fields.get(field)}`;
      // A URL would read these as steps between folders, and so reach another route.
      if (/^\.{0,2}$/.test(value))
        throw new Failure('invalid_request', `${field}: must start with a letter or digit`);
      path = path.replace(`{${field}}`, encodeURIComponent(value));
      fields.delete(field);
    }
    const json = takesJson(route);
    const query = json || !fields.size ? '' : `?${new URLSearchParams([...fields])}`;
    const type = json ? 'application/json' : 'application/octet-stream';
    const response = await fetch(this.#url + path + query, {
      method: route.method,
      headers: {
        'content-type': type,
        ...(this.#token && { authorization: `Bearer ${this.#token}` }),
        ...headers,
      },
      body: json ? JSON.stringify(Object.fromEntries(fields)) : (document as BodyInit | undefined),
    }).catch((cause: unknown) => {
      throw new Failure(
        'unavailable',
        `Nothing answered at ${this.#url}. Check the address, and that the server is running.`,
        { cause },
      );
    });
    if (!response.ok) throw failureOf(await response.json().catch(() => undefined), response.status);
    return response;
  }

  async #read<Name extends JsonRoute>(name: Name, response: Response): Promise<RouteOutput<Name>> {
    const body: unknown = await response.json().catch(() => undefined);
    if (!(routes[name].reply as z.ZodType).safeParse(body).success)
      throw failureOf(undefined, response.status);
    // The body itself, not the parsed copy, which would drop fields that a signature may cover.
    return body as RouteOutput<Name>;
  }
}
