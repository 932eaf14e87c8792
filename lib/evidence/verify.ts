// The verifier. It is handed its keys, and touches neither network nor clock.
import type * as z from 'zod';
import { decodeText, hashOf, sameJson } from '../core/bytes.ts';
import { buildMessages, buildRequest } from '../core/prompt.ts';
import { type Disclosure, Evidence, Receipt, ReviewStatement } from '../shapes/evidence.ts';
import type { Review } from '../shapes/facts.ts';
import { explain } from '../shapes/names.ts';
import { refOf } from '../shapes/record.ts';
import { bundleDigest } from './bundle.ts';
import { commitRequest, commitWords } from './commitments.ts';
import { exactBase64, openEnvelope, type TrustedKey } from './envelope.ts';
import { merkleRoot } from './merkle.ts';

export interface EvidenceCheck {
  name: string;
  state: 'passed' | 'failed' | 'skipped';
  detail: string;
}

/** What a file that passed every check establishes. */
export interface Established {
  evidence: Evidence;
  receipt: Receipt['predicate'];
  keyId: string;
  review: Review | undefined;
  /** The bytes of each entry, where the file holds them. */
  contents: Uint8Array[] | undefined;
}

class Checklist {
  readonly checks: EvidenceCheck[] = [];

  async run<Result>(name: string, claim: string, check: () => Promise<Result>): Promise<Result | undefined> {
    try {
      const result = await check();
      this.checks.push({ name, state: 'passed', detail: claim });
      return result;
    } catch (error) {
      this.checks.push({ name, state: 'failed', detail: (error as Error).message });
      return undefined;
    }
  }

  skip(name: string, detail: string): undefined {
    this.checks.push({ name, state: 'skipped', detail });
  }
}

function expect(condition: boolean, complaint: string): void {
  if (!condition) throw new Error(complaint);
}

/** Colons outside strings: one for each field. */
const fieldCount = (json: string): number => json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|[^":]+/g, '').length;

/** A field that the format lacks, or that stands twice, would be in the file but outside every check. */
function parseExactly<Shape>(shape: z.ZodType<Shape>, bytes: Uint8Array): Shape {
  const text = decodeText(bytes);
  const parsed = shape.safeParse(JSON.parse(text));
  if (!parsed.success) throw new Error(`it is not in a known format (${explain(parsed.error)})`);
  expect(fieldCount(text) === fieldCount(JSON.stringify(parsed.data)), 'it has an unknown or repeated field');
  return parsed.data;
}

async function checkManifest({ subject, predicate }: Evidence, receipt: Receipt): Promise<void> {
  const root = await merkleRoot(predicate.entries);
  expect(
    predicate.entries.every(({ position }, index) => position === index),
    'the entries are out of order',
  );
  expect(
    [subject[0].digest.sha256, predicate.merkle.root, receipt.predicate.merkle_root].every(
      (it) => it === root,
    ),
    'the entries do not give the signed Merkle root',
  );
  expect(
    sameJson(subject, receipt.subject) &&
      [subject[0].name, predicate.manifest_id].every((id) => id === receipt.predicate.manifest_id),
    'the receipt is for another manifest',
  );
}

function checkContents({ predicate }: Evidence): Promise<Uint8Array[]> {
  return Promise.all(
    predicate.entries.map(async ({ uri, content_hash, content_b64 }) => {
      const bytes = exactBase64(content_b64 ?? '');
      expect((await hashOf(bytes)) === content_hash, `the text of ${uri} does not match its hash`);
      return bytes;
    }),
  );
}

async function checkWords(words: Disclosure, { predicate }: Receipt): Promise<void> {
  const { question, text } = await commitWords(words);
  expect(question === predicate.commitments.question, 'the question is not the one that was signed');
  expect(text === predicate.commitments.text, 'the answer is not the one that was signed');
}

async function checkRequest(
  { predicate: { entries } }: Evidence,
  contents: Uint8Array[],
  words: Disclosure,
  { predicate: { prompt, model, commitments } }: Receipt,
): Promise<void> {
  if (!prompt || !model.options) throw new Error('the receipt does not describe its request');
  const documents = entries.map((entry, index) => ({
    ...entry,
    text: decodeText(contents[index] as Uint8Array),
  }));
  const request = buildRequest(buildMessages(prompt, documents, words.question), model, model.options);
  expect((await commitRequest(words.salt, request)) === commitments.request, 'the rebuilt request differs');
}

/** Runs every check. `established` is present only if none failed. */
export async function checkEvidence(
  file: Uint8Array,
  keys: TrustedKey[],
): Promise<{ checks: EvidenceCheck[]; established?: Established }> {
  const list = new Checklist();
  const { checks } = list;

  const evidence = await list.run('format', 'A Readproof bundle with a receipt, and nothing else', async () =>
    parseExactly(Evidence, file),
  );
  if (!evidence) return { checks };
  const { ticket, entries } = evidence.predicate;

  const signed = await list.run('signature', 'A trusted key signed the receipt', async () => {
    const { payload, keyId } = await openEnvelope(ticket.receipt, keys);
    return { receipt: parseExactly(Receipt, payload), digest: await hashOf(payload), keyId };
  });
  if (!signed) return { checks };
  const { receipt } = signed;

  await list.run('manifest', 'The entries, in order, give the signed Merkle root', () =>
    checkManifest(evidence, receipt),
  );
  await list.run('bundle', 'Every other field is as it was signed', async () =>
    expect((await bundleDigest(evidence)) === receipt.predicate.bundle_digest, 'a field has been changed'),
  );

  const words = ticket.disclosure;
  const contents =
    words || entries.some((entry) => 'content_b64' in entry)
      ? await list.run('policies', 'Each policy text matches its hash', () => checkContents(evidence))
      : list.skip('policies', 'The file holds no policy text');

  if (words)
    await list.run('words', 'The question and answer are those signed', () => checkWords(words, receipt));
  else list.skip('words', 'The file holds no question or answer');

  if (receipt.predicate.imported_at) list.skip('request', 'An imported answer has no recorded request');
  else if (!words || !contents) list.skip('request', 'It takes the policy text and the question');
  else {
    await list.run('request', 'The model request, rebuilt from this file, is the one signed', () =>
      checkRequest(evidence, contents, words, receipt),
    );
  }

  const envelope = ticket.review;
  const review =
    envelope &&
    (await list.run('review', 'A trusted key signed the decision on this receipt', async () => {
      const { subject, predicate } = parseExactly(
        ReviewStatement,
        (await openEnvelope(envelope, keys)).payload,
      );
      expect(predicate.receipt_digest === signed.digest, 'the decision is on another receipt');
      expect(
        sameJson([subject, refOf(predicate)], [receipt.subject, refOf(receipt.predicate)]),
        'the decision names another answer',
      );
      return { decision: predicate.decision, by: predicate.by, at: predicate.at };
    }));

  if (checks.some(({ state }) => state === 'failed')) return { checks };
  return {
    checks,
    established: { evidence, receipt: receipt.predicate, keyId: signed.keyId, review, contents },
  };
}
