import * as z from 'zod';
import { policyName } from '../core/document.ts';
import { Failure, isFailure } from '../core/failure.ts';
import type { Readproof } from '../core/ports.ts';
import { Manifest, Replayed, Resolved, Resource, Snapshot, Tag } from '../shapes/readproof.ts';
import { networkReason, withDeadline } from './invocation.ts';

export interface ReadproofOptions {
  endpoint: string;
  apiKey(): Promise<string | undefined>;
  timeoutMs: number;
}

interface Call<Reply> {
  method?: 'POST' | 'PUT';
  path: string;
  query?: Record<string, string>;
  body?: object;
  reply: z.ZodType<Reply>;
  timeoutMs?: number;
  /** What a status means for this call in particular. */
  meaning?: Record<number, (said: string) => Failure>;
}

const Complaint = z.object({ error: z.string() });
const Mounted = z.object({ resolve: Resolved });
const Tags = z.object({ tags: z.array(Tag).nullable() });

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function failureOf(status: number, body: unknown, meaning: Call<unknown>['meaning']): Failure {
  // A proxy or an unknown route answers in plain text, and means nothing in particular.
  const said = Complaint.safeParse(body).data?.error.slice(0, 500);
  const particular = said !== undefined && meaning?.[status]?.(said);
  if (particular) return particular;
  const answer = `readproofd answered ${status}${said ? `: ${said}` : ''}`;
  if (status >= 500 || status === 429) return new Failure('readproof_unavailable', `${answer}. Try again.`);
  if (status === 404 && said) return new Failure('readproof_mismatch', `${answer}.`);
  const hint = status === 401 ? ' Check READPROOF_API_KEY.' : said ? '' : ' Check READPROOF_ENDPOINT.';
  return new Failure('readproof_refused', `${answer}.${hint}`);
}

/** Reading a policy: a 500 is how readproofd reports a source that is missing or failing. */
const sourceMeaning = (uri: string): Call<unknown>['meaning'] => ({
  404: (said) =>
    new Failure('not_set_up', `Policy "${policyName(uri)}" is not set up (${said}). Run \`setup\`.`),
  500: (said) =>
    new Failure(
      'policy_source_unavailable',
      `readproofd could not read the source of policy "${policyName(uri)}" (${said}).`,
    ),
});

export function openReadproof({ endpoint, apiKey, timeoutMs }: ReadproofOptions): Readproof {
  const base = endpoint.replace(/\/+$/, '');

  async function once<Reply>({
    method,
    path,
    query,
    body,
    reply,
    meaning,
    ...call
  }: Call<Reply>): Promise<Reply> {
    const key = await apiKey();
    const { status, text } = await withDeadline(
      { ms: call.timeoutMs ?? timeoutMs, reserveMs: 3000 },
      async (signal) => {
        const response = await fetch(`${base}/v1/${path}${query ? `?${new URLSearchParams(query)}` : ''}`, {
          method,
          headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
          body: body && JSON.stringify(body),
          redirect: 'error',
          signal,
        });
        return { status: response.status, text: await response.text() };
      },
    ).catch((error: unknown) => {
      throw new Failure(
        'readproof_unavailable',
        `readproofd did not answer (${networkReason(error)}). Try again.`,
      );
    });
    const json = parseJson(text);
    if (status >= 300) throw failureOf(status, json, meaning);
    try {
      return reply.parse(json);
    } catch {
      throw new Failure(
        'readproof_refused',
        `The reply to /v1/${path} is not readproofd's. Check READPROOF_ENDPOINT.`,
      );
    }
  }

  /** For calls that are safe to repeat. */
  function twice<Reply>(call: Call<Reply>): Promise<Reply> {
    return once(call).catch((error: unknown) =>
      isFailure(error, 'readproof_unavailable') ? once(call) : Promise.reject(error),
    );
  }

  const manifest: Readproof['manifest'] = (target) =>
    twice({ path: 'manifests', query: { target }, reply: Manifest });
  const resource: Readproof['resource'] = (uri) =>
    twice({ path: 'resources/get', query: { uri }, reply: Resource }).catch((error: unknown) =>
      isFailure(error, 'readproof_mismatch') ? undefined : Promise.reject(error),
    );

  return {
    resource,
    manifest,
    replay: (target) => twice({ path: 'replay', query: { target }, reply: Replayed }),
    snapshot: (id) => twice({ path: 'snapshots', query: { id }, reply: Snapshot }),
    tags: async (uri) => (await twice({ path: 'tags', query: { uri }, reply: Tags })).tags ?? [],

    async setTag(uri, tag, snapshot_id) {
      await twice({ method: 'PUT', path: 'tags', body: { uri, tag, snapshot_id }, reply: Tag });
    },

    // A 500 may mean that another caller registered it first, or that this one did and the reply was lost.
    register: (body) =>
      twice({ method: 'POST', path: 'resources', body, reply: Resource }).catch(
        async (error: unknown) => (await resource(body.uri)) ?? Promise.reject(error),
      ),

    resolve: (uri) =>
      twice({
        method: 'POST',
        path: 'resolve',
        body: { uri },
        reply: Resolved,
        timeoutMs: 2 * timeoutMs,
        meaning: sourceMeaning(uri),
      }),

    async startRun(run_id) {
      await once({ method: 'POST', path: 'runs', body: { run_id }, reply: z.undefined() });
    },

    // Longer than the 30 s that readproofd gives a source, so that a slow source is reported as one.
    async mount(run_id, uri) {
      const call = { path: 'runs/mount', body: { run_id, uri }, reply: Mounted, meaning: sourceMeaning(uri) };
      return (await once({ method: 'POST', ...call, timeoutMs: 7 * timeoutMs })).resolve;
    },

    commit(run_id) {
      const meaning = { 409: (said: string): Failure => new Failure('conflict', said) };
      return twice({ method: 'POST', path: 'runs/commit', body: { run_id }, reply: Manifest, meaning }).catch(
        (error: unknown) => (isFailure(error, 'conflict') ? manifest(run_id) : Promise.reject(error)),
      );
    },
  };
}
