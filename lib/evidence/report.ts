// The verifier's result, in words: what a file proves and what it does not.

import { importKeys } from './envelope.ts';
import { checkEvidence, type Established, type EvidenceCheck } from './verify.ts';

export interface Report {
  verified: boolean;
  checks: EvidenceCheck[];
  proved: string[];
  not_proved: string[];
  /** These are present only if the file verified, and the last two only if it holds them. */
  receipt?: Established['receipt'];
  question?: string;
  answer?: string;
}

function conclusions({ evidence, receipt, keyId, review, contents }: Established): [string[], string[]] {
  const { ticket, answer_id, answered_at, imported_at, model } = receipt;
  const {
    entries,
    ticket: { disclosure },
  } = evidence.predicate;
  const proved = [
    `Key ${keyId} vouches for answer ${answer_id} to ticket ${ticket}, ${receipt.status} at ${answered_at}.`,
    `Its manifest holds these ${entries.length} policy versions, in this order${contents ? ', with this text' : ''}.`,
  ];
  const open = [
    'That the answer is right, or that the customer received it.',
    "That the signer's clock, or its model server, told the truth.",
  ];
  if (!contents) open.unshift('What the policies said: the file holds only their hashes.');
  if (!disclosure) open.unshift('What was asked and answered: the file holds only commitments to the words.');
  if (imported_at) {
    proved.push(
      `It was imported at ${imported_at}${disclosure ? ', with this question and this answer' : ''}.`,
    );
    open.unshift('Anything from before the import: which model answered, when, or what it was sent.');
  } else {
    const given = disclosure ? 'was given exactly this text and question, and gave this answer' : 'answered';
    proved.push(`Model ${model.name} (${model.digest?.slice(0, 12)}) ${given}.`);
  }
  if (review) proved.push(`It was ${review.decision} by "${review.by}" at ${review.at}.`);
  else if (receipt.status === 'held')
    open.unshift('Whether it was later approved: this file holds no review.');
  return [proved, open];
}

/** Checks an evidence file against the public keys in `pem`, and trusts no others. */
export async function verifyEvidence(file: Uint8Array, pem: string): Promise<Report> {
  const { checks, established } = await checkEvidence(file, await importKeys(pem));
  if (!established) return { verified: false, checks, proved: [], not_proved: ['Anything: a check failed.'] };
  const [proved, not_proved] = conclusions(established);
  const words = established.evidence.predicate.ticket.disclosure;
  return {
    verified: true,
    checks,
    proved,
    not_proved,
    receipt: established.receipt,
    ...(words && { question: words.question, answer: words.answer }),
  };
}
