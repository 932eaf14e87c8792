// Brings in answers that another agent gave, against the readproofd that holds their manifests.
import pMap from 'p-map';
import { hex, randomHex, sha256 } from '../core/bytes.ts';
import { policyName } from '../core/document.ts';
import { Failure, orFailure } from '../core/failure.ts';
import { idPrefix, now } from '../core/ids.ts';
import type { Uses } from '../core/ports.ts';
import { commitWords } from '../evidence/commitments.ts';
import { merkleRoot } from '../evidence/merkle.ts';
import { checkGrounding } from '../grounding/check.ts';
import { checkedDocument } from '../policies/documents.ts';
import type { Caller } from '../shapes/access.ts';
import { ImportLine, type ImportResult, UnansweredLine } from '../shapes/answers.ts';
import { explain } from '../shapes/names.ts';
import type { Finished } from '../shapes/record.ts';
import { noteRoot } from '../store/catalog.ts';
import { claimKey, erasureKey, takeSeat } from '../store/claims.ts';
import { dueAfter } from '../store/owed.ts';
import { createRecord, getRecord, vouch } from '../store/records.ts';
import { entryOf, sameEntries } from './run.ts';

type ImportPorts = Uses<'set' | 'readproof' | 'table' | 'keyring' | 'queues' | 'retryMs'>;

/** The same line always gets the same id, so a second import finds it there. */
async function idOf({ answer_id, at, manifest_id }: ImportLine): Promise<string> {
  return (
    answer_id ??
    idPrefix(Date.parse(at)) +
      hex(await sha256(manifest_id))
        .slice(0, 16)
        .toUpperCase()
  );
}

async function rebuild(
  ports: ImportPorts,
  line: ImportLine,
): Promise<Pick<Finished, 'words' | 'facts' | 'entries'>> {
  const { manifest, entries: replayed } = await ports.readproof.replay(line.manifest_id);
  if (!sameEntries(manifest.entries, line.entries)) {
    throw new Failure('invalid_request', `Its entries are not those of ${manifest.manifest_id}.`);
  }
  const entries = await pMap(
    manifest.entries,
    async ({ uri, ref, snapshot_id }) => entryOf(uri, ref, await ports.readproof.snapshot(snapshot_id)),
    { concurrency: 4 },
  );
  const documents = await pMap(entries, ({ uri, content_hash }, position) =>
    checkedDocument(uri, content_hash, replayed[position]?.content ?? new Uint8Array()),
  );
  const { question, answer } = line;
  const styleName = ports.set.policies.find(({ role }) => role === 'style')?.name;
  const style = entries.findIndex(({ uri }) => policyName(uri) === styleName);
  // It has been sent already, so there is nothing to hold. Its citations are what recall goes by.
  const { citations } = checkGrounding({ question, text: answer, documents, style });
  const salt = randomHex(32);
  return {
    words: { question, text: answer, salt },
    entries,
    facts: {
      status: 'answered',
      answered_at: new Date(line.at).toISOString(),
      imported_at: now(),
      manifest_id: manifest.manifest_id,
      run_id: manifest.run_id,
      merkle_root: await merkleRoot(entries),
      model: { name: line.model, digest: null, options: null, think: null },
      prompt: null,
      commitments: { ...(await commitWords({ question, answer, salt })), request: null },
      citations,
      hold_codes: [],
    },
  };
}

async function importLine(ports: ImportPorts, input: unknown, caller: Caller): Promise<ImportResult> {
  const { table } = ports;
  if (UnansweredLine.safeParse(input).success) return { outcome: 'unanswered' };
  const { data: line, error } = ImportLine.safeParse(input);
  if (!line) return { outcome: 'refused', detail: explain(error) };
  const ref = { ticket: line.ticket, answer_id: await idOf(line) };
  const [erased, existing] = await Promise.all([table.get(erasureKey(line.ticket)), getRecord(table, ref)]);
  if (erased) return { outcome: 'erased' };
  if (existing) {
    if (existing.words?.text === line.answer && existing.words.question === line.question)
      return { outcome: 'present' };
    return { outcome: 'refused', detail: 'This answer is already there, with other words.' };
  }

  const rebuilt = await rebuild(ports, line);
  const { merkle_root, answered_at } = rebuilt.facts;
  // Claim, then look again: an erasure that began meanwhile either shows now, or will find the claim.
  const claim = claimKey(line.ticket, ref.answer_id);
  await table.put({ ...claim, answer_id: ref.answer_id, question: '', at: Date.parse(answered_at) });
  if (await table.get(erasureKey(line.ticket))) return { outcome: 'erased' };
  await Promise.all([takeSeat(table, claim), noteRoot(table, merkle_root, rebuilt.entries, answered_at)]);

  const asked = { asked_by: caller.name, asked_at: answered_at, due: dueAfter(ports.retryMs) };
  const record = vouch(await ports.keyring(), { ...ref, status: 'answered', ...asked, ...rebuilt });
  if (!(await createRecord(table, record))) return { outcome: 'present' };
  await ports.queues.send('worker', ref);
  return { outcome: 'imported' };
}

/** A bad line is reported and the rest are taken. An outage fails the batch, which can be sent again. */
export function importLines(ports: ImportPorts, lines: unknown[], caller: Caller): Promise<ImportResult[]> {
  const importOne = async (line: unknown): Promise<ImportResult> => {
    const result = await orFailure(importLine(ports, line, caller));
    if (!(result instanceof Failure)) return result;
    if (result.kind.retryAfter || result.code === 'readproof_refused') throw result;
    const hint = result.code === 'readproof_mismatch' ? ' Use the readproofd that recorded this answer.' : '';
    return { outcome: 'refused', detail: result.message + hint };
  };
  return pMap(lines, importOne, { concurrency: 8 });
}
