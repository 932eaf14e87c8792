// readproofd 0.3.2's replies. Times stay strings: they have nine decimals.
import * as z from 'zod';
import { fromBase64 } from '../core/bytes.ts';
import { Hash } from './names.ts';

const Strings = z.record(z.string(), z.string());

// Go writes an empty byte slice as "" or null, or leaves it out.
const Content = z
  .string()
  .nullish()
  .transform((base64) => fromBase64(base64 ?? ''));

export const Source = z.object({
  kind: z.string(),
  filesystem: z.object({ path: z.string() }).optional(),
  http: z.object({ url: z.string(), headers: Strings.optional() }).optional(),
  github: z
    .object({ owner: z.string(), repo: z.string(), path: z.string(), ref: z.string().optional() })
    .optional(),
});
export type Source = z.infer<typeof Source>;

const Freshness = z.object({
  strategy: z.string(),
  max_age_seconds: z.number().optional(),
  pinned_snapshot_id: z.string().optional(),
});

export const Registration = z.object({ uri: z.string(), source: Source, policy: Freshness });
export type Registration = z.infer<typeof Registration>;

export const Resource = Registration.extend({
  namespace: z.string(),
  path: z.string(),
  current_snapshot_id: z.string().optional(),
});
export type Resource = z.infer<typeof Resource>;

export const Snapshot = z.object({
  id: z.string(),
  resource_uri: z.string(),
  source_revision: z.string(),
  content_hash: Hash,
  observed_at: z.string(),
  content_type: z.string(),
  bytes: z.number(),
  provenance: Strings.nullish(),
});
export type Snapshot = z.infer<typeof Snapshot>;

export const Resolved = z.object({
  resource: z.object({ uri: z.string(), ref: z.string().optional(), policy: Freshness }),
  snapshot: Snapshot,
  freshness: z.object({ status: z.string(), age_seconds: z.number() }),
  content: Content,
});
export type Resolved = z.infer<typeof Resolved>;

export const Tag = z.object({ tag: z.string(), snapshot_id: z.string() });
export type Tag = z.infer<typeof Tag>;

export const ManifestEntry = z.object({
  position: z.number(),
  uri: z.string(),
  ref: z.string().optional(),
  snapshot_id: z.string(),
  materialization_id: z.string(),
  content_hash: Hash,
});

export const Manifest = z.object({
  manifest_id: z.string(),
  run_id: z.string(),
  created_at: z.string(),
  entries: z.array(ManifestEntry),
});
export type Manifest = z.infer<typeof Manifest>;

/** readproofd's own verdicts are left out: we hash the bytes ourselves. */
export const Replayed = z.object({
  manifest: Manifest,
  entries: z.array(z.object({ position: z.number(), content: Content })),
});
export type Replayed = z.infer<typeof Replayed>;
