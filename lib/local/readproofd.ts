// A stand-in for readproofd 0.3.2, held to a transcript of the real one.
import { describePair, pairEntries, unifiedDiff } from '../answers/diff-entries.ts';
import { entryOf } from '../answers/run.ts';
import { hashOf } from '../core/bytes.ts';
import type { Entry } from '../shapes/facts.ts';
import { type Manifest, Registration, type Resource } from '../shapes/readproof.ts';
import { type Listening, listen, readBody, sendJson } from './http.ts';
import { masked, objectionTo } from './readproof-sources.ts';
import { ReadproofStore, Refusal } from './readproof-store.ts';

type Input = Record<'uri' | 'id' | 'tag' | 'snapshot_id' | 'run_id' | 'target' | 'a' | 'b', string>;

async function replay(store: ReadproofStore, manifest: Manifest): Promise<object> {
  const entries = manifest.entries.map(async ({ position, uri, materialization_id, content_hash }) => {
    const replayed_hash = await hashOf(store.bytes(content_hash));
    const content = store.get('content', content_hash);
    const verdict = { recorded_hash: content_hash, replayed_hash, match: replayed_hash === content_hash };
    return { position, uri, materialization_id, content, ...verdict };
  });
  return { manifest, entries: await Promise.all(entries) };
}

function diff(store: ReadproofStore, manifest_a: Manifest, manifest_b: Manifest): object {
  const entriesOf = ({ entries }: Manifest): Entry[] =>
    entries.map(({ uri, ref, snapshot_id }) => entryOf(uri, ref, store.get('snapshot', snapshot_id)));
  const side = ({ uri, content_hash }: Entry): { uri: string; text: string } => ({
    uri,
    text: Buffer.from(store.bytes(content_hash)).toString(),
  });
  const entries = pairEntries(entriesOf(manifest_a), entriesOf(manifest_b), (uri) => uri).map(({ a, b }) => ({
    ...describePair({ a, b }),
    unified_diff: a && b && a.content_hash !== b.content_hash ? unifiedDiff(side(a), side(b)) : undefined,
  }));
  return { manifest_a, manifest_b, entries };
}

function routesOf(store: ReadproofStore, roots: string[]): Record<string, (input: Input) => unknown> {
  const shown = (resource: Resource): Resource => ({ ...resource, source: masked(resource.source) });
  return {
    'POST /v1/resources': async (input) => {
      const registration = Registration.parse(input);
      const objection = objectionTo(registration.source, roots);
      if (objection) throw new Refusal(400, objection);
      return shown(await store.register(registration));
    },
    'GET /v1/resources': async () => ({ resources: (await store.all('resource')).map(shown) }),
    'GET /v1/resources/get': ({ uri }) => shown(store.get('resource', uri)),
    'GET /v1/resources/history': async ({ uri }) => ({
      snapshots: (await store.all('history', `${uri} `)).reverse().map((id) => store.get('snapshot', id)),
    }),
    'GET /v1/snapshots': ({ id }) => store.get('snapshot', id),
    'PUT /v1/tags': ({ uri, tag, snapshot_id }) => store.setTag(uri, tag, snapshot_id),
    'GET /v1/tags': async ({ uri }) => ({ tags: await store.all('tag', `${uri} `) }),
    'POST /v1/resolve': ({ uri }) => store.resolve(uri),
    'POST /v1/runs': ({ run_id }) => store.startRun(run_id),
    'POST /v1/runs/mount': ({ run_id, uri }) => store.mount(run_id, uri),
    'POST /v1/runs/commit': ({ run_id }) => store.commit(run_id),
    'GET /v1/manifests': ({ target }) => store.manifest(target),
    'GET /v1/replay': ({ target }) => replay(store, store.manifest(target)),
    'GET /v1/diff': ({ a, b }) => diff(store, store.manifest(a), store.manifest(b)),
  };
}

/** `roots` are the folders from which a filesystem source may read. */
export async function startReadproofd(folder: string, roots: string[], apiKey: string): Promise<Listening> {
  const store = new ReadproofStore(folder);
  await store.db.open();
  const routes = routesOf(store, roots);
  const { url, close } = await listen(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url as string, 'http://readproofd');
    if (pathname === '/healthz') return void response.end('ok');
    if (request.headers.authorization !== `Bearer ${apiKey}`)
      return sendJson(response, 401, { error: 'wrong API key' });
    const name = `${request.method} ${pathname}`;
    const route = routes[name];
    if (!route) return void response.writeHead(404).end('404 page not found\n');
    try {
      const input =
        request.method === 'GET'
          ? Object.fromEntries(searchParams)
          : JSON.parse((await readBody(request)).toString());
      const reply = await route(input);
      if (reply) sendJson(response, name === 'POST /v1/resources' ? 201 : 200, reply);
      else response.writeHead(204).end();
    } catch (error) {
      sendJson(response, error instanceof Refusal ? error.status : 500, { error: (error as Error).message });
    }
  });
  return { url, close: () => close().then(() => store.db.close()) };
}
