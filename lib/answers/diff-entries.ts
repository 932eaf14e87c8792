// The comparison of two manifests, in readproofd's shape.
import { structuredPatch } from 'diff';
import type { DiffEntry } from '../shapes/answers.ts';
import type { Entry } from '../shapes/facts.ts';

export interface Pair {
  a: Entry | undefined;
  b: Entry | undefined;
}

export function pairEntries(a: Entry[], b: Entry[], keyOf: (uri: string) => string): Pair[] {
  const [left, right] = [a, b].map((entries) => new Map(entries.map((entry) => [keyOf(entry.uri), entry])));
  const keys = new Set([...a, ...b].map(({ uri }) => keyOf(uri)));
  return [...keys].sort().map((key) => ({ a: left?.get(key), b: right?.get(key) }));
}

export function describePair({ a, b }: Pair): DiffEntry {
  const both = a?.content_hash === b?.content_hash ? 'unchanged' : 'changed';
  return {
    uri: (b ?? a)?.uri as string,
    status: a && b ? both : a ? 'removed' : 'added',
    snapshot_id_a: a?.snapshot_id,
    snapshot_id_b: b?.snapshot_id,
    source_revision_a: a?.source_revision,
    source_revision_b: b?.source_revision,
    observed_at_a: a?.observed_at,
    observed_at_b: b?.observed_at,
    ref_a: a?.ref,
    ref_b: b?.ref,
  };
}

interface Side {
  uri: string;
  text: string;
}

const range = (start: number, lines: number): string => (lines === 1 ? `${start}` : `${start},${lines}`);

export function unifiedDiff(a: Side, b: Side): string {
  const marked = (sign: string, { text }: Side): string[] => text.split('\n').map((line) => sign + line);
  const rewritten = (): {
    oldStart: number;
    oldLines: number;
    newStart: number;
    newLines: number;
    lines: string[];
  } => {
    const [gone, added] = [marked('-', a), marked('+', b)];
    return {
      oldStart: 1,
      oldLines: gone.length,
      newStart: 1,
      newLines: added.length,
      lines: [...gone, ...added],
    };
  };
  // readproofd counts what follows the last newline as a line. Past the edit limit, the search is quadratic.
  const patch = structuredPatch('', '', `${a.text}\n`, `${b.text}\n`, '', '', {
    context: 3,
    maxEditLength: 1000,
  });
  const hunks = (patch?.hunks ?? [rewritten()]).map(
    ({ oldStart, oldLines, newStart, newLines, lines }) =>
      `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n${lines.join('\n')}\n`,
  );
  return `--- a/${a.uri}\n+++ b/${b.uri}\n${hunks.join('')}`;
}
