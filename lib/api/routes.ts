// The whole API, as data. The CDK stack, the local gateway, OpenAPI and the client are all made from it.
import * as z from 'zod';
import { limits } from '../core/limits.ts';
import { Caller, Scope, TokenView } from '../shapes/access.ts';
import { AnswerView, Diff, Erasure, ImportResult, Replay, Rerun, Shown } from '../shapes/answers.ts';
import { Evidence, PublicKey } from '../shapes/evidence.ts';
import { AnswerRef, dateRange, Id, Name, page, paging, Question } from '../shapes/names.ts';
import * as policy from '../shapes/policies.ts';
import { Status } from '../shapes/record.ts';

export type ApiFunction =
  'ask' | 'rerun' | 'replay' | 'diff' | 'evidence' | 'tickets' | 'policies' | 'source' | 'admin' | 'site';

export interface Route {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  path: string;
  summary: string;
  /** Any one of these scopes will do. `source` is readproofd's own credential, which opens nothing else. */
  access: readonly Scope[] | 'source' | 'public';
  function: ApiFunction;
  /** Fields that the path does not name are the JSON body of a POST, and otherwise the query. */
  input: z.ZodObject;
  /** The body is a document's raw bytes. */
  upload?: true;
  /** A media type, for a reply that is not JSON. */
  reply: z.ZodType | string;
  status?: number;
}

const input = z.strictObject;
const nothing = input({});
const answer = input({ ticket: AnswerRef });
const named = input({ name: Name });
const [ask, audit, admin] = [['ask'], ['audit'], ['admin']] as const;

export const routes = {
  ask: {
    method: 'POST',
    path: '/tickets/{ticket}/ask',
    access: ask,
    function: 'ask',
    summary: 'Answer a question',
    input: input({ ticket: Name, question: Question }),
    reply: AnswerView,
  },
  show: {
    method: 'GET',
    path: '/tickets/{ticket}',
    access: ['ask', 'audit'],
    function: 'tickets',
    summary: "A ticket's newest answer, or the one named",
    input: answer,
    reply: Shown,
  },
  list: {
    method: 'GET',
    path: '/tickets',
    access: audit,
    function: 'tickets',
    summary: 'Answers, newest first',
    input: input({ ticket: Name.optional(), status: Status.optional(), ...dateRange, ...paging }),
    reply: page(AnswerView),
  },
  replay: {
    method: 'GET',
    path: '/tickets/{ticket}/replay',
    access: audit,
    function: 'replay',
    summary: 'The policy text that an answer was given, hashed again',
    input: answer,
    reply: Replay,
  },
  diff: {
    method: 'GET',
    path: '/diff',
    access: audit,
    function: 'diff',
    summary: 'What differed between two answers',
    input: input({ a: AnswerRef, b: AnswerRef }),
    reply: Diff,
  },
  evidence: {
    method: 'GET',
    path: '/tickets/{ticket}/evidence',
    access: audit,
    function: 'evidence',
    summary: "An answer's signed evidence file",
    input: answer.extend({ content: z.union([z.boolean(), z.stringbool()]).default(false) }),
    reply: Evidence,
  },
  keys: {
    method: 'GET',
    path: '/keys',
    access: audit,
    function: 'evidence',
    summary: 'The public keys: the signing one, then retired ones',
    input: nothing,
    reply: page(PublicKey),
  },
  review: {
    method: 'POST',
    path: '/tickets/{ticket}/review',
    access: admin,
    function: 'tickets',
    summary: 'Approve or reject a held answer',
    input: answer.extend({ decision: z.enum(['approve', 'reject']) }),
    reply: AnswerView,
  },
  rerun: {
    method: 'POST',
    path: '/tickets/{ticket}/rerun',
    access: admin,
    function: 'rerun',
    summary: "Send an answer's request to a model again",
    input: answer.extend({ model: z.string().min(1).max(200).optional() }),
    reply: Rerun,
  },
  erase: {
    method: 'POST',
    path: '/tickets/{ticket}/erase',
    access: admin,
    function: 'tickets',
    summary: 'Erase the words of every answer on a ticket',
    input: input({ ticket: Name }),
    reply: Erasure,
  },
  import: {
    method: 'POST',
    path: '/imports',
    access: admin,
    function: 'tickets',
    summary: "Take in a batch of another agent's answers",
    input: input({ records: z.array(z.unknown()).max(limits.importBatch) }),
    reply: z.object({ items: z.array(ImportResult) }),
  },
  setup: {
    method: 'POST',
    path: '/setup',
    access: admin,
    function: 'policies',
    summary: 'Register the policies with readproofd',
    input: nothing,
    reply: policy.Setup,
  },
  policies: {
    method: 'GET',
    path: '/policies',
    access: audit,
    function: 'policies',
    summary: 'The policies, in mount order',
    input: input({ ...paging, limit: paging.limit.default(limits.policies) }),
    reply: page(policy.PolicyView),
  },
  policy: {
    method: 'GET',
    path: '/policies/{name}',
    access: audit,
    function: 'policies',
    summary: 'A policy, with its newest text',
    input: named,
    reply: policy.PolicyDetail,
  },
  publish: {
    method: 'PUT',
    path: '/policies/{name}',
    access: admin,
    function: 'policies',
    upload: true,
    summary: 'Store a new version of a policy',
    input: named,
    reply: policy.Published,
  },
  history: {
    method: 'GET',
    path: '/policies/{name}/history',
    access: audit,
    function: 'policies',
    summary: "A policy's versions, their tags, and who published or promoted them",
    input: named.extend(paging),
    reply: policy.History,
  },
  promote: {
    method: 'POST',
    path: '/policies/{name}/promote',
    access: admin,
    function: 'policies',
    summary: "Move a policy's tag to its present text, or back to a snapshot",
    input: named.extend({ snapshot_id: z.string().min(1).max(200).optional() }),
    reply: policy.Promotion,
  },
  recall: {
    method: 'GET',
    path: '/policies/{name}/recall',
    access: audit,
    function: 'policies',
    summary: 'The answers given under other versions of a policy',
    input: named.extend({ version: z.string().min(1).max(200).optional(), ...dateRange, ...paging }),
    reply: policy.Recall,
  },
  startPreview: {
    method: 'POST',
    path: '/policies/{name}/previews',
    access: admin,
    function: 'policies',
    upload: true,
    summary: 'Try a draft on recent questions',
    input: named.extend({
      max_calls: z.coerce.number<number>().int().min(2).max(limits.previewCalls).default(40),
    }),
    reply: policy.Preview,
    status: 202,
  },
  preview: {
    method: 'GET',
    path: '/previews/{id}',
    access: admin,
    function: 'policies',
    summary: "A preview's progress, and the outcomes that differ",
    input: input({ id: Id, ...paging }),
    reply: policy.Preview,
  },
  source: {
    method: 'GET',
    path: '/sources/{name}',
    access: 'source',
    function: 'source',
    summary: 'A published document, for readproofd',
    input: named,
    reply: 'text/markdown',
  },
  createToken: {
    method: 'POST',
    path: '/tokens',
    access: admin,
    function: 'admin',
    summary: 'Make a token, which is shown this once',
    input: input({ name: Name, scopes: z.array(Scope).min(1).max(3) }),
    reply: TokenView.extend({ token: z.string() }),
    status: 201,
  },
  tokens: {
    method: 'GET',
    path: '/tokens',
    access: admin,
    function: 'admin',
    summary: 'The tokens, without their secrets',
    input: input(paging),
    reply: page(TokenView),
  },
  revokeToken: {
    method: 'DELETE',
    path: '/tokens/{name}',
    access: admin,
    function: 'admin',
    summary: 'Revoke a token by its id, or all with a name',
    input: named,
    reply: z.object({ items: z.array(TokenView) }),
  },
  me: {
    method: 'GET',
    path: '/me',
    access: ['ask', 'audit'],
    function: 'admin',
    summary: "The calling token's name and scopes",
    input: nothing,
    reply: Caller,
  },
  status: {
    method: 'GET',
    path: '/status',
    access: audit,
    function: 'admin',
    summary: 'Check readproofd, each policy and the model',
    input: nothing,
    reply: policy.Diagnosis,
  },
  health: {
    method: 'GET',
    path: '/health',
    access: 'public',
    function: 'site',
    summary: 'Whether the API is up. It checks nothing behind it',
    input: z.object({}),
    reply: z.object({ status: z.literal('ok'), version: z.string() }),
  },
  openapi: {
    method: 'GET',
    path: '/openapi.json',
    access: 'public',
    function: 'site',
    summary: 'This API, in OpenAPI 3.1',
    input: z.object({}),
    reply: z.record(z.string(), z.unknown()),
  },
  console: {
    method: 'GET',
    path: '/console',
    access: 'public',
    function: 'site',
    summary: 'The web console',
    input: z.object({}),
    reply: 'text/html',
  },
} as const satisfies Record<string, Route>;

export type RouteName = keyof typeof routes;
export type RouteOutput<Name extends RouteName> = z.output<(typeof routes)[Name]['reply']>;

export const routeList = Object.entries(routes) as [RouteName, Route][];

export const pathFields = ({ path }: Route): string[] => path.match(/(?<=\{)\w+/g) ?? [];
export const takesJson = ({ method, upload }: Route): boolean => method === 'POST' && !upload;

/** These wait on the model, so they stream where they can, and are given its time. */
export const waitsOnModel = (name: string): boolean => name === 'ask' || name === 'rerun';
