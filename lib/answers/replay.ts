import { hashOf, sameJson } from '../core/bytes.ts';
import { policyName, toTextSpan } from '../core/document.ts';
import { Failure, orFailure } from '../core/failure.ts';
import type { Uses } from '../core/ports.ts';
import { commitWords } from '../evidence/commitments.ts';
import { describes, readSealed } from '../evidence/sealed.ts';
import { checkedDocument } from '../policies/documents.ts';
import type { Replay, ReplayEntry } from '../shapes/answers.ts';
import type { Entry } from '../shapes/facts.ts';
import type { Finished } from '../shapes/record.ts';
import { findFinished, isIntact } from '../store/records.ts';
import { type RecordedPorts, readRecorded } from './recorded.ts';
import { sameEntries } from './run.ts';

type ReplayPorts = RecordedPorts & Uses<'set' | 'table' | 'keyring'>;
type Live = Pick<ReplayEntry, 'live' | 'live_hash' | 'cached_age_seconds'>;

/** Reads the source, not the tag. A cached copy can show that it has changed, but never that it has not. */
async function liveState({ set, readproof }: ReplayPorts, entry: Entry): Promise<Live> {
  const uri = set.policies.find(({ name }) => name === policyName(entry.uri))?.uri ?? entry.uri;
  const resolved = await orFailure(readproof.resolve(uri));
  if (resolved instanceof Failure) return { live: 'unreachable' };
  const { snapshot, freshness } = resolved;
  if (snapshot.content_hash !== entry.content_hash)
    return { live: 'changed', live_hash: snapshot.content_hash };
  if (freshness.status === 'fetch') return { live: 'unchanged' };
  return { live: 'cached', cached_age_seconds: Math.round(freshness.age_seconds) };
}

async function recordState(ports: ReplayPorts, record: Finished): Promise<Replay['record']> {
  if (!isIntact(await ports.keyring(), record)) return 'altered';
  const sealed = await readSealed(ports, record, 'answer');
  if (sealed && !describes(sealed, record)) return 'altered';
  if (!record.words) return 'erased';
  if (!sealed) return 'not_yet_sealed';
  const { request, ...signed } = sealed.receipt.commitments;
  const stored = await commitWords({ ...record.words, answer: record.words.text ?? '' });
  return sameJson(stored, signed) ? 'matches_receipt' : 'altered';
}

async function replayEntry(
  { facts }: Finished,
  { uri, ref, content_hash }: Entry,
  bytes: Uint8Array,
): Promise<Omit<ReplayEntry, 'position' | keyof Live>> {
  const document = await orFailure(checkedDocument(uri, content_hash, bytes));
  const entry = { uri, ref, recorded_hash: content_hash };
  if (document instanceof Failure) {
    const replayed_hash = await hashOf(bytes);
    return { ...entry, replayed_hash, match: replayed_hash === content_hash, content: '', cited: [] };
  }
  const cited = facts.citations.filter((it) => it.uri === uri).map((it) => toTextSpan(document, it));
  return { ...entry, replayed_hash: content_hash, match: true, content: document.text, cited };
}

/** The text that an answer was given, hashed again here, and how each source stands now. */
export async function replay(ports: ReplayPorts, ref: string): Promise<Replay> {
  const record = await findFinished(ports.table, ref);
  const [recorded, state, live] = await Promise.all([
    readRecorded(ports, record),
    recordState(ports, record),
    Promise.all(record.entries.map((entry) => liveState(ports, entry))),
  ]);
  const entries = await Promise.all(
    record.entries.map(async (entry, position) => ({
      position,
      ...(await replayEntry(record, entry, recorded.contents[position] ?? new Uint8Array())),
      ...(live[position] as Live),
    })),
  );
  return {
    ticket: record.ticket,
    answer_id: record.answer_id,
    manifest_id: record.facts.manifest_id,
    at: record.facts.answered_at,
    verified:
      state !== 'altered' &&
      sameEntries(recorded.entries, record.entries) &&
      entries.every(({ match }) => match),
    read_from: recorded.origin,
    record: state,
    entries,
  };
}
