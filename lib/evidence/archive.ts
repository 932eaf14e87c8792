import { Failure } from '../core/failure.ts';
import { now } from '../core/ids.ts';
import type { Uses } from '../core/ports.ts';
import { getRecord, updateRecord } from '../store/records.ts';
import { openSealed, type SealedPorts } from './sealed.ts';

export type ArchivePorts = SealedPorts & Uses<'table' | 'log'>;

/** Verifies an object of the evidence bucket and locks a copy away. Any number of calls end the same. */
export async function archiveObject(ports: ArchivePorts, key: string): Promise<void> {
  const object = await ports.evidence.get(key);
  if (!object) throw new Failure('evidence_invalid', `The object ${JSON.stringify(key)} has gone.`);
  const { receipt, review } = await openSealed(ports.signer, key, object.bytes);

  const locked = (await ports.archive.create(key, object.bytes)) ?? (await ports.archive.get(key));
  if (!locked) throw new Failure('unavailable', 'The archive is busy with the same object.');
  if (locked.bytes !== object.bytes) await openSealed(ports.signer, key, locked.bytes);

  const record = await getRecord(ports.table, receipt);
  if (!record?.facts) return;
  const stage = review ? 'review' : 'answer';
  await updateRecord(ports.table, record, (current) => {
    if (current.evidence?.[stage]?.archived_at) return undefined;
    const sealed_at = current.evidence?.[stage]?.sealed_at ?? (review ? now() : receipt.sealed_at);
    const progress = { sealed_at, archived_at: now(), archive_version: locked.version };
    return { ...current, evidence: { ...current.evidence, [stage]: progress } };
  });
  ports.log.info('archived', { key, version: locked.version });
}
