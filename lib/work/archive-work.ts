import { isFailure } from '../core/failure.ts';
import { type ArchivePorts, archiveObject } from '../evidence/archive.ts';
import { objectKey } from '../evidence/sealed.ts';
import type { AnswerKey } from '../shapes/record.ts';
import { stagesOf } from '../store/owed.ts';
import { getRecord } from '../store/records.ts';

/** An object that does not verify will not verify later either: it raises the alarm, and is not retried. */
export async function archiveOrAlarm(ports: ArchivePorts, key: string): Promise<void> {
  try {
    await archiveObject(ports, key);
  } catch (error) {
    if (!isFailure(error, 'evidence_invalid')) throw error;
    ports.log.failure('evidence_refused', error, { key });
    ports.log.count('EvidenceRefused');
  }
}

/** For the sweep, when an S3 event was lost. */
export async function archiveOwed(ports: ArchivePorts, ref: AnswerKey): Promise<void> {
  const record = await getRecord(ports.table, ref);
  for (const stage of record ? stagesOf(record) : []) {
    const progress = record?.evidence?.[stage];
    if (progress && !progress.archived_at) await archiveOrAlarm(ports, objectKey(ref, stage));
  }
}
