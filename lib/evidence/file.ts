import { decodeText, fromBase64 } from '../core/bytes.ts';
import { type Evidence, Receipt } from '../shapes/evidence.ts';
import { refOf } from '../shapes/record.ts';

/** Exports that hold more or less have different names, so that one never replaces another. */
export function evidenceFile(evidence: Evidence): { name: string; text: string } {
  const { ticket, entries } = evidence.predicate;
  const { predicate } = Receipt.parse(JSON.parse(decodeText(fromBase64(ticket.receipt.payload))));
  const holds = ticket.disclosure ? '.content' : entries[0]?.content_b64 ? '.policies' : '';
  return { name: `${refOf(predicate)}${holds}.json`, text: `${JSON.stringify(evidence, null, 2)}\n` };
}
