import { stringify } from 'csv-stringify/browser/esm/sync';
import type { Recalled } from '../shapes/policies.ts';

const columns = [
  'ticket',
  'answer_id',
  'at',
  'status',
  'affected',
  'content_hash',
  'question',
  'answer',
  'before',
  'after',
];

/** The first page takes the header, and the byte order mark by which spreadsheets know UTF-8. */
export function recallCsv(items: Recalled[], first: boolean): string {
  const rows = items.map(({ changes, ...item }) => ({
    ...item,
    affected: item.affected ? 'yes' : 'no',
    before: changes.map(({ before }) => before).join('\n'),
    after: changes.map(({ after }) => after ?? '(removed)').join('\n'),
  }));
  // Quoted, so that a locale whose separator is ";" finds no cell boundary inside a text either.
  const options = {
    columns,
    escape_formulas: true,
    quoted_string: true,
    record_delimiter: 'windows',
  } as const;
  return stringify(rows, { ...options, header: first, bom: first });
}
