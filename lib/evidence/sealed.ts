// Reading the bundles that have been sealed. None is believed before it has been verified.
import { sameJson } from '../core/bytes.ts';
import { Failure } from '../core/failure.ts';
import type { Signer, Uses } from '../core/ports.ts';
import { type AnswerKey, type AnswerRecord, type Finished, refOf, type Stage } from '../shapes/record.ts';
import { importKeys, type TrustedKey } from './envelope.ts';
import { checkEvidence, type Established } from './verify.ts';

export type SealedPorts = Uses<'evidence' | 'archive' | 'signer'>;

export const objectKey = (record: AnswerKey, stage: Stage): string =>
  `tickets/${record.ticket}/${record.answer_id}.${stage}.json`;

// A signer's keys are fixed for the life of the function.
const imported = new WeakMap<Signer, TrustedKey[]>();

async function keysOf(signer: Signer): Promise<TrustedKey[]> {
  const keys = imported.get(signer) ?? (await importKeys((await signer.publicKeys()).join('')));
  imported.set(signer, keys);
  return keys;
}

export type Sealed = Established & { contents: Uint8Array[] };

/** Verifies an object as the one that belongs under `key`: whole, and free of customer text. */
export async function openSealed(signer: Signer, key: string, bytes: Uint8Array): Promise<Sealed> {
  const { checks, established } = await checkEvidence(bytes, await keysOf(signer));
  const refuse = (why: string | undefined): Failure =>
    new Failure('evidence_invalid', `The stored object ${JSON.stringify(key)} does not verify: ${why}.`);
  // The name of the check, not its detail, which can quote the object.
  if (!established)
    throw refuse(`it fails the ${checks.find(({ state }) => state === 'failed')?.name} check`);
  const { receipt, review, evidence, contents } = established;
  if (key !== objectKey(receipt, review ? 'review' : 'answer')) throw refuse('it belongs under another key');
  if (!contents || evidence.predicate.ticket.disclosure) throw refuse('it is an export, not a sealed bundle');
  return { ...established, contents };
}

/** Prefers the locked version, once there is one. Returns nothing if the stage is not sealed. */
export async function readSealed(
  ports: SealedPorts,
  record: AnswerRecord,
  stage: Stage,
): Promise<Sealed | undefined> {
  const key = objectKey(record, stage);
  const progress = record.evidence?.[stage];
  const locked = progress?.archived_at && (await ports.archive.get(key, progress.archive_version));
  const object = locked || (await ports.evidence.get(key));
  return object && openSealed(ports.signer, key, object.bytes);
}

export function describes({ receipt, review }: Sealed, record: Finished): boolean {
  const { ticket, answer_id, asked_at, sealed_at, bundle_digest, ...facts } = receipt;
  return (
    refOf(receipt) === refOf(record) &&
    asked_at === record.asked_at &&
    sameJson(facts, record.facts) &&
    (!review || sameJson(review, record.review))
  );
}
