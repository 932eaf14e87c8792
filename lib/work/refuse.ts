import type { Uses } from '../core/ports.ts';
import type { AnswerRecord } from '../shapes/record.ts';
import { altered, updateRecord } from '../store/records.ts';

/** Gives up on an altered record, and raises the alarm. */
export async function refuse({ table, log }: Uses<'table' | 'log'>, record: AnswerRecord): Promise<void> {
  log.failure('evidence_refused', altered(record), { ticket: record.ticket, answer_id: record.answer_id });
  log.count('EvidenceRefused');
  await updateRecord(table, record, (current) =>
    current.mac === record.mac ? { ...current, refused: true } : undefined,
  );
}
