import { Failure, orFailure } from '../core/failure.ts';
import type { Uses } from '../core/ports.ts';
import { readSealed } from '../evidence/sealed.ts';
import { type Caller, holds } from '../shapes/access.ts';
import type { AnswerView, Shown } from '../shapes/answers.ts';
import type { Page } from '../shapes/names.ts';
import { type Finished, isFinished, type Status } from '../shapes/record.ts';
import { listRecords, type Window } from '../store/listing.ts';
import { findRecord } from '../store/records.ts';
import type { RecordedPorts } from './recorded.ts';
import { sameEntries } from './run.ts';
import { viewOf } from './view.ts';

type ListPorts = Uses<'table' | 'keyring'>;

async function readManifest(ports: RecordedPorts, record: Finished): Promise<Shown['manifest']> {
  const manifest = await orFailure(ports.readproof.manifest(record.facts.manifest_id));
  if (!(manifest instanceof Failure)) {
    return { read_from: 'readproofd', matches: sameEntries(manifest.entries, record.entries) };
  }
  const sealed = await orFailure(readSealed(ports, record, 'answer'));
  if (!sealed || sealed instanceof Failure) return { read_from: 'nowhere', matches: null };
  return {
    read_from: 'sealed_bundle',
    matches: sameEntries(sealed.evidence.predicate.entries, record.entries),
  };
}

/** To a token without the audit scope, answers asked under another name do not exist. */
export async function show(ports: ListPorts & RecordedPorts, ref: string, caller: Caller): Promise<Shown> {
  const [record, keyring] = await Promise.all([
    findRecord(ports.table, ref, ({ asked_by }) => holds(caller, 'audit') || asked_by === caller.name),
    ports.keyring(),
  ]);
  return {
    ...viewOf(keyring, record, caller),
    manifest: isFinished(record) ? await readManifest(ports, record) : null,
  };
}

export async function list(
  ports: ListPorts,
  { ticket, status, ...window }: Window & { ticket?: string | undefined; status?: Status | undefined },
  caller: Caller,
): Promise<Page<AnswerView>> {
  const selection = ticket ? { ticket } : status ? { status } : 'all';
  const [{ items, next }, keyring] = await Promise.all([
    listRecords(ports.table, selection, window),
    ports.keyring(),
  ]);
  // An index may lag behind the record that it points to.
  const current = items.filter((record) => !status || record.status === status);
  return { items: current.map((record) => viewOf(keyring, record, caller)), next };
}
