// What a preview compares, pinned when it starts, and which questions it tries.
import * as z from 'zod';
import { decodeText, fromBase64, toBase64, utf8 } from '../core/bytes.ts';
import { type PolicyDocument, toByteSpan } from '../core/document.ts';
import { Failure } from '../core/failure.ts';
import type { Bucket, Table } from '../core/ports.ts';
import { revisionsBetween } from '../grounding/revision.ts';
import { termsOf } from '../grounding/terms.ts';
import { checkedDocument } from '../policies/documents.ts';
import type { AnswerRecord } from '../shapes/record.ts';
import { listRecords } from '../store/listing.ts';

export interface Sides {
  current: PolicyDocument[];
  draft: PolicyDocument;
  style: number | null;
}

const StoredDocument = z.object({ uri: z.string(), content_hash: z.string(), base64: z.string() });
const StoredSides = z.object({
  version: z.literal(1),
  current: z.array(StoredDocument),
  draft: StoredDocument,
  style: z.number().nullable(),
});

const keyOf = (id: string): string => `previews/${id}.json`;

export function saveSides(bucket: Bucket, id: string, { current, draft, style }: Sides): Promise<void> {
  const pack = ({ uri, content_hash, bytes }: PolicyDocument): object => ({
    uri,
    content_hash,
    base64: toBase64(bytes),
  });
  return bucket.put(
    keyOf(id),
    utf8(JSON.stringify({ version: 1, current: current.map(pack), draft: pack(draft), style })),
  );
}

export async function loadSides(bucket: Bucket, id: string): Promise<Sides> {
  const object = await bucket.get(keyOf(id));
  if (!object) throw new Failure('not_found', 'The draft of this preview has expired. Start another.');
  const { current, draft, style } = StoredSides.parse(JSON.parse(decodeText(object.bytes)));
  const unpack = ({ uri, content_hash, base64 }: z.infer<typeof StoredDocument>): Promise<PolicyDocument> =>
    checkedDocument(uri, content_hash, fromBase64(base64));
  return { current: await Promise.all(current.map(unpack)), draft: await unpack(draft), style };
}

/** How far back "recent" goes, in pages of 100 answers. */
const recentPages = 5;

/** Distinct recent questions: first those whose answer cited an edited passage, then those nearest the edit. */
export async function chooseCases(
  table: Table,
  current: PolicyDocument,
  draft: PolicyDocument,
  most: number,
): Promise<AnswerRecord[]> {
  const revisions = revisionsBetween(current, draft).slice(0, 500);
  const edited = revisions.flatMap(({ before }) => (before ? toByteSpan(current, before) : []));
  const editTerms = termsOf(revisions.map((it) => (it.before ?? it.after)?.text).join(' '));
  const likelihood = ({ words, facts }: AnswerRecord): number => {
    const cited = facts?.citations.some(
      ({ content_hash, start, end }) =>
        content_hash === current.content_hash && edited.some((span) => span.start < end && span.end > start),
    );
    const terms = [...termsOf(`${words?.question} ${words?.text ?? ''}`.slice(0, 4000))];
    return Number(cited ?? 0) + terms.filter((term) => editTerms.has(term)).length / (terms.length + 1);
  };

  const byQuestion = new Map<string, { record: AnswerRecord; score: number }>();
  let cursor: string | undefined;
  for (let page = 0; page < recentPages; page++) {
    const { items, next } = await listRecords(table, 'all', { cursor, limit: 100 });
    for (const record of items) {
      const question = record.facts && record.words?.question.trim().toLowerCase();
      if (question && !byQuestion.has(question))
        byQuestion.set(question, { record, score: likelihood(record) });
    }
    if (!next) break;
    cursor = next;
  }
  const ranked = [...byQuestion.values()].sort((a, b) => b.score - a.score);
  return ranked.slice(0, most).map(({ record }) => record);
}
