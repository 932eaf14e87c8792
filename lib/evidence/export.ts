import type { Signer, Uses } from '../core/ports.ts';
import type { Caller } from '../shapes/access.ts';
import type { Evidence } from '../shapes/evidence.ts';
import { findFinished } from '../store/records.ts';
import { withoutContent } from './bundle.ts';
import { importKeys, type TrustedKey } from './envelope.ts';
import { type SealPorts, seal } from './seal.ts';

/** One file for an auditor. An erased answer exports with its policy text, but without words. */
export async function exportEvidence(
  ports: SealPorts & Uses<'log'>,
  ref: string,
  withContent: boolean,
  caller: Caller,
): Promise<Evidence> {
  const record = await findFinished(ports.table, ref);
  const { evidence } = await seal(ports, record);
  if (!withContent) return withoutContent(evidence);

  ports.log.info('exported', { ticket: record.ticket, answer_id: record.answer_id, by: caller.name });
  const { words } = record;
  if (words?.text === undefined) return evidence;
  const disclosure = { question: words.question, answer: words.text, salt: words.salt };
  return {
    ...evidence,
    predicate: { ...evidence.predicate, ticket: { ...evidence.predicate.ticket, disclosure } },
  };
}

export async function publicKeys(signer: Signer): Promise<{ id: string; public_key_pem: string }[]> {
  const describe = async (pem: string): Promise<{ id: string; public_key_pem: string }> => ({
    id: ((await importKeys(pem))[0] as TrustedKey).id,
    public_key_pem: pem,
  });
  return Promise.all((await signer.publicKeys()).map(describe));
}
