import pMap from 'p-map';
import { canonical, hashOf, toBase64 } from '../core/bytes.ts';
import { Failure } from '../core/failure.ts';
import { now } from '../core/ids.ts';
import type { Readproof } from '../core/ports.ts';
import { version } from '../core/version.ts';
import { type Bundle, bundleType, statementType } from '../shapes/evidence.ts';
import type { Resource } from '../shapes/readproof.ts';
import { leafRecipe, merkleRoot } from './merkle.ts';

// Sealing is in no hurry, and readproofd is serving asks.
const gently = { concurrency: 4 };

function describeResource({ uri, namespace, path, source, policy }: Resource): Record<string, unknown> {
  const { kind, ...config } = source;
  return { uri, namespace, path, source: { kind, config }, policy };
}

/** The Readproof bundle of a manifest, with the raw bytes of each entry. */
export async function buildBundle(readproof: Readproof, target: string): Promise<Bundle> {
  const { manifest, entries: replayed } = await readproof.replay(target);
  const contentAt = (position: number): Uint8Array => replayed[position]?.content ?? new Uint8Array();
  const [entries, resources, verdicts, root] = await Promise.all([
    pMap(
      manifest.entries,
      async (entry) => {
        const snapshot = await readproof.snapshot(entry.snapshot_id);
        const { source_revision, observed_at, content_type, bytes, provenance } = snapshot;
        return {
          ...entry,
          source_revision,
          observed_at,
          content_type,
          bytes,
          ...(provenance && { provenance }),
          ...(bytes > 0 && { content_b64: toBase64(contentAt(entry.position)) }),
        };
      },
      gently,
    ),
    pMap(
      new Set(manifest.entries.map(({ uri }) => uri)),
      async (uri) => {
        const resource = await readproof.resource(uri);
        if (!resource) throw new Failure('readproof_mismatch', `readproofd no longer knows ${uri}.`);
        return describeResource(resource);
      },
      gently,
    ),
    pMap(manifest.entries, async ({ position, content_hash }) => {
      const actual_hash = await hashOf(contentAt(position));
      return { position, match: actual_hash === content_hash, expected_hash: content_hash, actual_hash };
    }),
    merkleRoot(manifest.entries),
  ]);
  const at = now();
  return {
    _type: statementType,
    subject: [{ name: manifest.manifest_id, digest: { sha256: root } }],
    predicateType: bundleType,
    predicate: {
      run_id: manifest.run_id,
      manifest_id: manifest.manifest_id,
      manifest_created_at: manifest.created_at,
      generated_at: at,
      exporter: { name: 'ticketproof', version },
      merkle: { algorithm: 'sha256', leaf: leafRecipe, root },
      entries,
      resources,
      replay: { verified_at: at, all_match: verdicts.every(({ match }) => match), entries: verdicts },
    },
  };
}

export function withoutContent<Kind extends Bundle>(bundle: Kind): Kind {
  const entries = bundle.predicate.entries.map(({ content_b64, ...entry }) => entry);
  return { ...bundle, predicate: { ...bundle.predicate, entries } };
}

/** Leaves out the content, which the hashes bind, so that one receipt fits exports with it and without. */
export function bundleDigest(bundle: Bundle): Promise<string> {
  const bare = withoutContent(bundle);
  return hashOf(canonical({ ...bare, predicate: { ...bare.predicate, ticket: undefined } }));
}
