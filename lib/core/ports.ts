// What the product needs from outside. `lib/services` has one adapter for each.

import type { Job } from '../shapes/job.ts';
import type { PolicySet } from '../shapes/policy-set.ts';
import type {
  Manifest,
  Registration,
  Replayed,
  Resolved,
  Resource,
  Snapshot,
  Source,
  Tag,
} from '../shapes/readproof.ts';
import type { Keyring } from './keyring.ts';
import type { ChatRequest } from './prompt.ts';

export interface Readproof {
  resource(uri: string): Promise<Resource | undefined>;
  /** Returns what is registered, which is another's registration if that came first. */
  register(registration: Registration): Promise<Resource>;
  resolve(uri: string): Promise<Resolved>;
  snapshot(id: string): Promise<Snapshot>;
  tags(uri: string): Promise<Tag[]>;
  setTag(uri: string, tag: string, snapshotId: string): Promise<void>;
  startRun(runId: string): Promise<void>;
  mount(runId: string, uri: string): Promise<Resolved>;
  commit(runId: string): Promise<Manifest>;
  manifest(target: string): Promise<Manifest>;
  replay(target: string): Promise<Replayed>;
}

export interface ModelInfo {
  name: string;
  digest: string;
  contextLength: number;
  serverVersion: string;
  /** Whether the server refuses a prompt that does not fit, when asked to. */
  refusesOverflow: boolean;
  /** Whether it can be asked to keep its reasoning apart from its answer. */
  think: boolean;
  /** Whether reasoning may come before the answer, marked only by its end. */
  mayReason: boolean;
}

export interface ChatOptions {
  signal?: AbortSignal;
  onText?: (text: string) => void;
}

export interface Model {
  describe(name?: string): Promise<ModelInfo>;
  /** Throws unless the stream ended properly. `cutOff` means that it ended for want of room. */
  chat(request: ChatRequest, options: ChatOptions): Promise<{ text: string; cutOff: boolean }>;
}

export type Key = { pk: string; sk: string };
export type Item = Key & { rev?: string; [attribute: string]: unknown };

export interface Query {
  /** An index, named for its partition attribute. Its rows hold keys only. */
  index?: 'by_time' | 'by_status' | 'by_root' | 'owed';
  partition: string;
  /** Inclusive bounds on the sort key. */
  between: [string, string];
  newestFirst?: boolean;
  /** Rows to a call. More are fetched only if the caller reads on. */
  pageSize?: number;
}

/** Conditional single-item writes and indexes: no transactions, streams or scans. */
export interface Table {
  get(key: Key): Promise<Item | undefined>;
  getMany(keys: Key[]): Promise<Item[]>;
  /** Writes over revision `over`, or where nothing is. Returns nothing if another writer came first. */
  put(item: Item, over?: string): Promise<Item | undefined>;
  remove(key: Key): Promise<void>;
  /** Adds one to a counter, unless it has reached `limit`. */
  count(key: Key, limit: number): Promise<boolean>;
  query(query: Query): AsyncIterable<Item>;
}

export interface StoredObject {
  bytes: Uint8Array;
  version: string | undefined;
}

export interface Bucket {
  get(key: string, version?: string): Promise<StoredObject | undefined>;
  put(key: string, bytes: Uint8Array): Promise<void>;
  /** Returns nothing if the key is taken. */
  create(key: string, bytes: Uint8Array): Promise<StoredObject | undefined>;
}

export interface Signer {
  /** A DER signature, by ECDSA on P-256, over this SHA-256 digest. */
  sign(digest: Uint8Array): Promise<Uint8Array>;
  /** In PEM: the signing key first, then the retired ones. */
  publicKeys(): Promise<string[]>;
}

export type QueueName = 'answerer' | 'worker' | 'archive';

export interface Queues {
  /** Never fails: the sweep finds what a lost message leaves undone. */
  send(queue: QueueName, job: Job, delayMs?: number): Promise<void>;
}

/** Where the documents that we host are kept, and how readproofd reaches them. */
export interface Shelf {
  read(name: string): Promise<Uint8Array | undefined>;
  write(name: string, bytes: Uint8Array): Promise<void>;
  /** Fills a gap from the policy folder, and never overwrites. */
  seed(name: string): Promise<void>;
  /** The path of the folder's file, if that is not what the shelf holds. */
  folderDiffers(name: string): Promise<string | undefined>;
  source(name: string): Promise<Source>;
}

export const metricNamespace = 'Ticketproof';
export type Metric = 'Answered' | 'Held' | 'Failed' | 'ServerErrors' | 'EvidenceRefused' | 'OverdueEvidence';

/** Ids, codes and counts only. Customer text never goes here. */
export interface Log {
  info(event: string, fields?: Record<string, unknown>): void;
  failure(event: string, error: unknown, fields?: Record<string, unknown>): void;
  count(metric: Metric, value?: number): void;
}

export interface Ports {
  set: PolicySet;
  /** The path or URL from which readproofd should be reading a policy that we host. */
  locate(name: string): string;
  readproof: Readproof;
  model: Model;
  table: Table;
  keyring(): Promise<Keyring>;
  evidence: Bucket;
  archive: Bucket;
  previews: Bucket;
  signer: Signer;
  queues: Queues;
  shelf: Shelf;
  webhook: ((id: string, payload: object) => Promise<void>) | undefined;
  /** Whether there is a webhook. Only the worker can call it. */
  notifies: boolean;
  log: Log;
  /** The unit of waiting: leases, backoff and the sweep's patience are multiples of it. */
  retryMs: number;
  /** Keeps the function alive for work that the reply need not wait for. */
  later(work: Promise<unknown>): void;
}

export type Uses<Name extends keyof Ports> = Pick<Ports, Name>;
