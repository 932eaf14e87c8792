// The policy text behind a finished answer: from readproofd or, where that cannot give it, the sealed bundle.
import type { PolicyDocument } from '../core/document.ts';
import { Failure, orFailure } from '../core/failure.ts';
import type { Uses } from '../core/ports.ts';
import { readSealed, type SealedPorts } from '../evidence/sealed.ts';
import { checkedDocument, knownDocument } from '../policies/documents.ts';
import type { Origin } from '../shapes/answers.ts';
import type { Entry } from '../shapes/facts.ts';
import type { Finished } from '../shapes/record.ts';

export type RecordedPorts = SealedPorts & Uses<'readproof'>;

export interface Recorded {
  origin: Origin;
  entries: Pick<Entry, 'uri' | 'content_hash'>[];
  /** As delivered, and not yet checked against anything. */
  contents: Uint8Array[];
}

export async function readRecorded(ports: RecordedPorts, record: Finished): Promise<Recorded> {
  const replayed = await orFailure(ports.readproof.replay(record.facts.manifest_id));
  if (!(replayed instanceof Failure)) {
    const contents = replayed.entries.map(({ content }) => content);
    return { origin: 'readproofd', entries: replayed.manifest.entries, contents };
  }
  const sealed = await readSealed(ports, record, 'answer');
  if (!sealed) throw replayed;
  return { origin: 'sealed_bundle', entries: sealed.evidence.predicate.entries, contents: sealed.contents };
}

/** Checked documents for some of a record's entries. Nothing is fetched if all are already known. */
export async function recordedDocuments(
  ports: RecordedPorts,
  record: Finished,
  wanted: Entry[] = record.entries,
): Promise<{ documents: PolicyDocument[]; origin?: Origin }> {
  const known = wanted.map(knownDocument);
  if (known.every((document) => document !== undefined)) return { documents: known };
  const { origin, contents } = await readRecorded(ports, record);
  const documents = await Promise.all(
    wanted.map((entry) =>
      checkedDocument(
        entry.uri,
        entry.content_hash,
        contents[record.entries.indexOf(entry)] ?? new Uint8Array(),
      ),
    ),
  );
  return { documents, origin };
}
