import { fromBase64, hashOf, utf8 } from '../core/bytes.ts';
import { Failure } from '../core/failure.ts';
import { now } from '../core/ids.ts';
import type { Uses } from '../core/ports.ts';
import {
  type Evidence,
  type Receipt,
  type ReviewStatement,
  receiptType,
  reviewType,
  statementType,
} from '../shapes/evidence.ts';
import type { Review } from '../shapes/facts.ts';
import { type Finished, refOf, type Stage } from '../shapes/record.ts';
import { altered, requireIntact, updateRecord } from '../store/records.ts';
import { buildBundle, bundleDigest } from './bundle.ts';
import { signStatement } from './envelope.ts';
import { describes, objectKey, openSealed, readSealed, type Sealed, type SealedPorts } from './sealed.ts';

export type SealPorts = SealedPorts & Uses<'readproof' | 'table' | 'keyring'>;

async function signAnswer({ readproof, signer }: SealPorts, record: Finished): Promise<Evidence> {
  const { ticket, answer_id, asked_at, facts } = record;
  const bundle = await buildBundle(readproof, facts.manifest_id);
  if (bundle.predicate.merkle.root !== facts.merkle_root || !bundle.predicate.replay.all_match) {
    throw new Failure(
      'readproof_mismatch',
      `readproofd no longer holds what ${refOf(record)} was answered from.`,
    );
  }
  const statement: Receipt = {
    _type: statementType,
    subject: bundle.subject,
    predicateType: receiptType,
    predicate: {
      ticket,
      answer_id,
      asked_at,
      ...facts,
      sealed_at: now(),
      bundle_digest: await bundleDigest(bundle),
    },
  };
  const receipt = await signStatement(signer, statement);
  return { ...bundle, predicate: { ...bundle.predicate, ticket: { version: 1, receipt } } };
}

/** The first bundle again, whole, with the decision beside its receipt. */
async function signReview(
  { signer }: SealPorts,
  { evidence, receipt }: Sealed,
  decision: Review,
): Promise<Evidence> {
  const { ticket } = evidence.predicate;
  const receipt_digest = await hashOf(fromBase64(ticket.receipt.payload));
  const statement: ReviewStatement = {
    _type: statementType,
    subject: evidence.subject,
    predicateType: reviewType,
    predicate: { ticket: receipt.ticket, answer_id: receipt.answer_id, receipt_digest, ...decision },
  };
  const review = await signStatement(signer, statement);
  return { ...evidence, predicate: { ...evidence.predicate, ticket: { ...ticket, review } } };
}

async function sealStage(
  ports: SealPorts,
  record: Finished,
  stage: Stage,
  sign: () => Promise<Evidence>,
): Promise<Sealed> {
  const key = objectKey(record, stage);
  let sealed = await readSealed(ports, record, stage);
  // The write is conditional, so of two that seal at once, both end up with the first one's bundle.
  while (!sealed) {
    const created = await ports.evidence.create(key, utf8(JSON.stringify(await sign())));
    sealed = await (created
      ? openSealed(ports.signer, key, created.bytes)
      : readSealed(ports, record, stage));
  }
  if (!describes(sealed, record)) throw altered(record);
  const sealed_at = stage === 'answer' ? sealed.receipt.sealed_at : now();
  await updateRecord(ports.table, record, (current) =>
    current.evidence?.[stage]
      ? undefined
      : { ...current, evidence: { ...current.evidence, [stage]: { sealed_at } } },
  );
  return sealed;
}

/** The record's newest bundle, sealed now if it has not been. Nothing is signed on the table's word alone. */
export async function seal(ports: SealPorts, record: Finished): Promise<Sealed> {
  requireIntact(await ports.keyring(), record);
  const first = await sealStage(ports, record, 'answer', () => signAnswer(ports, record));
  const { review } = record;
  return review ? sealStage(ports, record, 'review', () => signReview(ports, first, review)) : first;
}
