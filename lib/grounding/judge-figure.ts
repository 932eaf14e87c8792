// Decides whether the policies, or the customer, account for one figure in an answer.
import type { HoldCode } from '../shapes/facts.ts';
import { type Figure, near, sameFigure } from './figures.ts';
import { attributes, denies, type Frame, frameOf, promises, statesWindow } from './framing.ts';
import type { Found, Library } from './library.ts';
import type { Mention, Topic } from './reading.ts';

export type Verdict = { support?: Found } | { hold: HoldCode };

interface Candidate extends Found {
  figure: Figure;
  /** How far it is about the same thing as the answer's figure. */
  score: number;
}

/** A policy figure counts only if it fits the subject at least this well, relative to the best fit. */
const relativeFit = 0.75;

function affinity(library: Library, ours: Topic, theirs: Topic): number {
  let score = 0;
  for (const [term, weight] of theirs) {
    const bearing = ours.get(term);
    if (bearing) score += weight * bearing * library.weight(term);
  }
  return score;
}

const sameThings = (a: Figure, b: Figure): boolean =>
  !a.nouns ||
  a.nouns.some((noun) => noun === b.nouns?.at(-1) || (noun === a.nouns?.at(-1) && b.nouns?.includes(noun)));

function candidatesFor(library: Library, { figure, topic }: Mention): Candidate[] {
  return library.rules().flatMap(([document, { byKind }]) =>
    (byKind.get(figure.kind) ?? [])
      .filter((theirs) => sameThings(figure, theirs.figure))
      .map((theirs) => ({
        document,
        sentence: theirs.sentence,
        figure: theirs.figure,
        score: affinity(library, topic, theirs.topic),
      })),
  );
}

/** Equal, or one end of the policy's range, said as that end. */
function restates(ours: Figure, theirs: Figure, { before }: Frame): boolean {
  if (sameFigure(ours, theirs)) return true;
  if (ours.unit !== theirs.unit || ours.low !== ours.high || ours.kind === 'date') return false;
  return (
    (near(ours.low, theirs.high) &&
      /\b(?:up to|within|at most|than|after|by|as long as|maximum of|full) $/.test(before)) ||
    (near(ours.low, theirs.low) && /\b(?:at least|as (?:little|few|soon|early) as|minimum of) $/.test(before))
  );
}

function derives(ours: Figure, theirs: Figure, asked: Figure[]): boolean {
  const gives = (customer: Figure, combine: (policy: number, own: number) => number): boolean => {
    const ends = [combine(theirs.low, customer.low), combine(theirs.high, customer.high)];
    return [ours.low, ours.high].every((end) => ends.some((value) => near(Math.abs(value), end)));
  };
  return (
    ours.kind !== 'date' &&
    ours.unit === theirs.unit &&
    asked.some(
      (own) => own.unit === ours.unit && (gives(own, (a, b) => a + b) || gives(own, (a, b) => a - b)),
    )
  );
}

/** Whether the customer gave the figure as a fact of their own case, not as a claim about our rules. */
function isOwnFact({ sentence, figure }: Mention): boolean {
  const { before, after } = frameOf(sentence.text, figure);
  return (
    figure.kind !== 'period' &&
    !/\b(?:told|promised|says?|said|heard|read|want|expect|deserve|owe|demand|give me|can i|could i|do i|will i|is it|is there)\b/.test(
      before,
    ) &&
    (/\b(?:paid|spent|costs?|bought|charged|billed|ordered|booked|worth|total|my|our|we are|we're|i have|there are)\b/.test(
      before,
    ) ||
      /^ (?:order|purchase|item|ticket|charge)/.test(after))
  );
}

const best = (candidates: Candidate[]): Candidate | undefined =>
  candidates.reduce<Candidate | undefined>(
    (top, next) => (top && top.score >= next.score ? top : next),
    undefined,
  );

export function judgeFigure(library: Library, mention: Mention, asked: Mention[]): Verdict {
  const { figure } = mention;
  const frame = frameOf(mention.sentence.text, figure);
  const candidates = candidatesFor(library, mention);
  // A count of something that no policy counts ("two options") is just prose.
  if (figure.kind === 'count' && candidates.length === 0) return {};

  const echoes = asked.filter((own) => sameFigure(figure, own.figure) || sameFigure(own.figure, figure));
  if (echoes.length && (attributes(frame) || denies(frame))) return {};

  const topScore = best(candidates)?.score ?? 0;
  // With nothing to tell its subject by ("It is 30 days."), any policy figure will do.
  const vague = mention.topic.size === 0;
  const fitting = candidates.filter(({ score }) => vague || (score > 0 && score >= relativeFit * topScore));
  const stated = best(fitting.filter((theirs) => restates(figure, theirs.figure, frame)));
  if (stated) return { support: stated };

  if (echoes.length) return promises(frame) && !echoes.some(isOwnFact) ? { hold: 'customer_claim' } : {};

  const own = asked.map((it) => it.figure);
  const related = candidates.filter(({ score }) => vague || score > 0);
  const derived =
    !statesWindow(frame) && best(related.filter((theirs) => derives(figure, theirs.figure, own)));
  return derived ? { support: derived } : { hold: 'unsupported_figure' };
}
