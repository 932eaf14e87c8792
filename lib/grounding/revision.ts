// Which passages of a policy changed between two versions of it.
import { diffArrays } from 'diff';
import { bodyStart, type PolicyDocument } from '../core/document.ts';
import { type Passage, passagesOf } from './passages.ts';
import { termsOf } from './terms.ts';

export interface Revised {
  /** Nothing, for a passage that is new. */
  before: Passage | undefined;
  /** Nothing, for a passage that has gone. */
  after: Passage | undefined;
}

/**
 * Equal for two wordings that differ only in case, spacing, emphasis, or a doubled letter in a long word:
 * the one kind of typo whose mending cannot turn a word into another.
 */
export const wordingOf = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[*_`"“”]/g, '')
    .replace(/’/g, "'")
    .replace(/\p{L}{7,}/gu, (word) => word.replace(/(.)\1/gu, '$1'))
    .replace(/\s+/g, ' ')
    .replace(/[.:] ?$/, '');

// A list item means something else under another lead-in.
const identityOf = ({ leadIns, text }: Passage): string => [...leadIns, text].map(wordingOf).join('\n');

function likeliest(gone: Passage, arrivals: Passage[]): Passage | undefined {
  const terms = termsOf(gone.text);
  const scored = arrivals.slice(0, 200).map((passage) => {
    const theirs = termsOf(passage.text);
    return {
      passage,
      score: [...terms].filter((term) => theirs.has(term)).length / (terms.size + theirs.size),
    };
  });
  const [top] = scored.sort((a, b) => b.score - a.score);
  return top && (top.score >= 0.15 || arrivals.length === 1) ? top.passage : undefined;
}

export function revisionsBetween(
  old: Pick<PolicyDocument, 'text'>,
  current: Pick<PolicyDocument, 'text'>,
): Revised[] {
  const [before = [], after = []] = [old, current].map(({ text }) => passagesOf(text, bodyStart(text)));
  const rewritten = [
    { added: false, removed: true, count: before.length },
    { added: true, removed: false, count: after.length },
  ];
  const hunks =
    diffArrays(before.map(identityOf), after.map(identityOf), { maxEditLength: 1000 }) ?? rewritten;

  // A passage that only moved within its section is no change.
  const place = (passage: Passage): string => `${passage.heading}\n${identityOf(passage)}`;
  const [placesBefore, placesAfter] = [new Set(before.map(place)), new Set(after.map(place))];
  const revisions: Revised[] = [];
  let [read, written] = [0, 0];
  let gone: Passage[] = [];
  for (const { added, removed, count } of [...hunks, { added: false, removed: false, count: 0 }]) {
    if (removed) {
      gone = before.slice(read, read + count).filter((passage) => !placesAfter.has(place(passage)));
    } else {
      const arrivals = added
        ? after.slice(written, written + count).filter((it) => !placesBefore.has(place(it)))
        : [];
      // Pairing costs a comparison with each arrival, so it is done only for a passage that is asked about.
      for (const passage of gone) {
        revisions.push({
          before: passage,
          get after(): Passage | undefined {
            return likeliest(passage, arrivals);
          },
        });
      }
      for (const passage of arrivals) revisions.push({ before: undefined, after: passage });
      gone = [];
    }
    if (!added) read += count;
    if (!removed) written += count;
  }
  return revisions;
}
