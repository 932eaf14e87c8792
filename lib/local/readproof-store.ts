// The embedded readproofd's data and rules.
import { ClassicLevel } from 'classic-level';
import { fromBase64, hashOf, shortHash, toBase64 } from '../core/bytes.ts';
import { newId, now } from '../core/ids.ts';
import type { Manifest, Registration, Resource, Snapshot, Tag } from '../shapes/readproof.ts';
import { fetchSource } from './readproof-sources.ts';

export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

interface Kinds {
  resource: Resource & { created_at: string; updated_at: string };
  snapshot: Snapshot & { created_at: string };
  /** Keyed by URI and snapshot id. */
  history: string;
  tag: Tag & { uri: string; updated_at: string };
  content: string;
  run: { entries: Manifest['entries']; manifest_id?: string };
  manifest: Manifest;
}

interface Delivery {
  resource: { uri: string; ref?: string | undefined; policy: Resource['policy'] };
  snapshot: Snapshot;
  materialization: { id: string; [field: string]: unknown };
  freshness: { status: string; age_seconds: number };
  content: string;
}

const uriPattern = /^readproof:\/\/([^/@]+)\/([^@]+)(?:@(.+))?$/;

export class ReadproofStore {
  readonly db: ClassicLevel<string, unknown>;

  constructor(folder: string) {
    this.db = new ClassicLevel(folder, { valueEncoding: 'json' });
  }

  find<Kind extends keyof Kinds>(kind: Kind, id: string): Kinds[Kind] | undefined {
    return this.db.getSync(`${kind} ${id}`) as Kinds[Kind] | undefined;
  }

  get<Kind extends keyof Kinds>(kind: Kind, id: string): Kinds[Kind] {
    const value = this.find(kind, id);
    if (value === undefined) throw new Refusal(404, `${kind}: not found: ${id}`);
    return value;
  }

  all<Kind extends keyof Kinds>(kind: Kind, prefix = ''): Promise<Kinds[Kind][]> {
    return this.db.values({ gte: `${kind} ${prefix}`, lt: `${kind} ${prefix}\uffff` }).all() as Promise<
      Kinds[Kind][]
    >;
  }

  #write(values: Record<`${keyof Kinds} ${string}`, unknown>): Promise<void> {
    return this.db.batch(Object.entries(values).map(([key, value]) => ({ type: 'put', key, value })));
  }

  async register(registration: Registration): Promise<Resource> {
    const [, namespace, path] = uriPattern.exec(registration.uri) ?? [];
    if (!namespace || !path) throw new Refusal(400, `invalid uri ${registration.uri}`);
    if (this.find('resource', registration.uri)) throw new Error('already registered');
    const resource = { ...registration, namespace, path, created_at: now(), updated_at: now() };
    await this.#write({ [`resource ${resource.uri}`]: resource });
    return resource;
  }

  async #fetch(resource: Resource): Promise<Snapshot> {
    const { bytes, content_type, revision, provenance } = await fetchSource(resource.source);
    const content_hash = await hashOf(bytes);
    const [id, at] = [`snap_${newId()}`, now()];
    const snapshot = {
      id,
      resource_uri: resource.uri,
      source_revision: revision ?? shortHash(content_hash),
      content_hash,
      observed_at: at,
      created_at: at,
      content_type,
      bytes: bytes.length,
      provenance,
    };
    await this.#write({
      ...(this.find('content', content_hash) === undefined && {
        [`content ${content_hash}`]: toBase64(bytes),
      }),
      [`snapshot ${id}`]: snapshot,
      [`history ${resource.uri} ${id}`]: id,
      [`resource ${resource.uri}`]: { ...resource, current_snapshot_id: id, updated_at: at },
    });
    return snapshot;
  }

  async resolve(target: string): Promise<Delivery> {
    const [matched, , , ref] = uriPattern.exec(target) ?? [];
    if (!matched) throw new Error('malformed uri');
    const uri = target.replace(/@.*/, '');
    const resource = this.get('resource', uri);
    const { policy, current_snapshot_id } = resource;
    const ageOf = ({ observed_at }: Snapshot): number => (Date.now() - Date.parse(observed_at)) / 1000;
    const kept =
      policy.strategy === 'allow_stale' && current_snapshot_id && this.get('snapshot', current_snapshot_id);
    const [status, snapshot] = ref
      ? ['use_tag', this.get('snapshot', this.get('tag', `${uri} ${ref}`).snapshot_id)]
      : kept && ageOf(kept) <= (policy.max_age_seconds || Number.POSITIVE_INFINITY)
        ? ['use_current', kept]
        : ['fetch', await this.#fetch(resource)];
    const { id, content_hash, bytes, observed_at } = snapshot;
    return {
      resource: { uri, ref, policy },
      snapshot,
      materialization: {
        id: id.replace('snap', 'mat'),
        snapshot_id: id,
        strategy: 'raw',
        content_hash,
        bytes,
        created_at: observed_at,
      },
      freshness: { status, age_seconds: ageOf(snapshot) },
      content: this.get('content', content_hash),
    };
  }

  async setTag(uri: string, tag: string, snapshot_id: string): Promise<Tag> {
    if (!/^[A-Za-z0-9][\w.-]{0,63}$/.test(tag)) throw new Refusal(400, 'invalid tag name');
    if (this.get('snapshot', snapshot_id).resource_uri !== uri)
      throw new Refusal(400, 'snapshot of another resource');
    const value = { uri, tag, snapshot_id, updated_at: now() };
    await this.#write({ [`tag ${uri} ${tag}`]: value });
    return value;
  }

  async startRun(id: string): Promise<void> {
    if (this.find('run', id)) throw new Error('run id used before');
    await this.#write({ [`run ${id}`]: { entries: [] } });
  }

  #openRun(id: string): Kinds['run'] {
    const run = this.get('run', id);
    if (run.manifest_id) throw new Refusal(409, `run: already committed: ${id}`);
    return run;
  }

  async mount(runId: string, target: string): Promise<{ position: number; resolve: Delivery }> {
    const { entries } = this.#openRun(runId);
    const resolve = await this.resolve(target);
    const { resource, snapshot, materialization } = resolve;
    const position = entries.length;
    const entry = {
      position,
      uri: resource.uri,
      ref: resource.ref,
      snapshot_id: snapshot.id,
      materialization_id: materialization.id,
      content_hash: snapshot.content_hash,
    };
    await this.#write({ [`run ${runId}`]: { entries: [...entries, entry] } });
    return { position, resolve };
  }

  async commit(run_id: string): Promise<Manifest> {
    const { entries } = this.#openRun(run_id);
    const manifest_id = `manifest_${newId()}`;
    const manifest = { manifest_id, run_id, created_at: now(), entries };
    await this.#write({
      [`manifest ${manifest_id}`]: manifest,
      [`run ${run_id}`]: { entries: [], manifest_id },
    });
    return manifest;
  }

  manifest(target: string): Manifest {
    return this.get('manifest', this.find('run', target)?.manifest_id ?? target);
  }

  bytes(hash: string): Uint8Array {
    return fromBase64(this.get('content', hash));
  }
}
