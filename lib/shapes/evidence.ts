// The evidence file. docs/evidence.md specifies it.
import * as z from 'zod';
import { Facts, Review } from './facts.ts';
import { Hash, Text } from './names.ts';
import { ManifestEntry } from './readproof.ts';

export const statementType = 'https://in-toto.io/Statement/v1';
export const bundleType = 'urn:readproof:evidence:v0.3';
export const receiptType = 'urn:ticketproof:answer:v1';
export const reviewType = 'urn:ticketproof:review:v1';
export const payloadType = 'application/vnd.in-toto+json';

const statement = {
  _type: z.literal(statementType),
  subject: z.tuple([z.object({ name: z.string(), digest: z.object({ sha256: z.string() }) })]),
};

export const Envelope = z.object({
  payloadType: z.literal(payloadType),
  payload: z.string(),
  signatures: z.tuple([z.object({ keyid: z.literal(''), sig: z.string() })]),
});
export type Envelope = z.infer<typeof Envelope>;

export const Receipt = z.object({
  ...statement,
  predicateType: z.literal(receiptType),
  predicate: Facts.extend({
    ticket: z.string(),
    answer_id: z.string(),
    asked_at: z.string(),
    sealed_at: z.string(),
    bundle_digest: Hash,
  }),
});
export type Receipt = z.infer<typeof Receipt>;

export const ReviewStatement = z.object({
  ...statement,
  predicateType: z.literal(reviewType),
  predicate: Review.extend({ ticket: z.string(), answer_id: z.string(), receipt_digest: Hash }),
});
export type ReviewStatement = z.infer<typeof ReviewStatement>;

export const Disclosure = z.object({
  question: Text,
  answer: Text,
  salt: z.string().regex(/^[0-9a-f]{64}$/),
});
export type Disclosure = z.infer<typeof Disclosure>;

const BundleEntry = ManifestEntry.extend({
  source_revision: z.string(),
  observed_at: z.string(),
  content_type: z.string(),
  bytes: z.number(),
  provenance: z.record(z.string(), z.string()).optional(),
  content_b64: z.string().optional(),
});

const BundlePredicate = z.object({
  run_id: z.string(),
  manifest_id: z.string(),
  manifest_created_at: z.string(),
  generated_at: z.string(),
  exporter: z.object({ name: z.string(), version: z.string() }),
  merkle: z.object({ algorithm: z.literal('sha256'), leaf: z.string(), root: z.string() }),
  entries: z.array(BundleEntry),
  resources: z.array(z.record(z.string(), z.unknown())),
  replay: z.object({
    verified_at: z.string(),
    all_match: z.boolean(),
    entries: z.array(
      z.object({ position: z.number(), match: z.boolean(), expected_hash: Hash, actual_hash: Hash }),
    ),
  }),
});

/** A Readproof bundle, as any exporter writes it. */
export const Bundle = z.object({
  ...statement,
  predicateType: z.literal(bundleType),
  predicate: BundlePredicate,
});
export type Bundle = z.infer<typeof Bundle>;

export const Evidence = Bundle.extend({
  predicate: BundlePredicate.extend({
    ticket: z.object({
      version: z.literal(1),
      receipt: Envelope,
      review: Envelope.optional(),
      disclosure: Disclosure.optional(),
    }),
  }),
});
export type Evidence = z.infer<typeof Evidence>;

export const PublicKey = z.object({ id: z.string(), public_key_pem: z.string() });
