// Decides whether the policies, or the customer, account for one figure in an answer.
import type { HoldCode } from '../shapes/facts.ts';
import { type Figure, near, sameFigure } from './figures.ts';
import {
  approximates,
  attributes,
  boundsSaid,
  chargedFor,
  countsBack,
  denies,
  type Frame,
  frameOf,
  generalises,
  promises,
  stanceOf,
  statesLimit,
  statesWindow,
} from './framing.ts';
import type { Found, Library } from './library.ts';
import type { Mention, Topic } from './reading.ts';
import { termsOf } from './terms.ts';

export type Verdict = { support?: Found } | { hold: HoldCode };

interface Candidate extends Found, Omit<Mention, 'beside'> {
  /** How far it is about the same thing as the answer's figure. */
  score: number;
}

// A policy figure is about something else if another one fits the answer's words clearly better: by this
// much, which is about half of a telling word, and this many times over, among the words that tell them apart.
const margin = 0.8;
const ratio = 2.5;
/** The same, for a sentence that has no figure to compare. */
const elsewhereRatio = 1.5;
/** Only so many of the best fits are compared, which bounds the time on a policy full of figures. */
const contenders = 20;

/** The weight of the answer's words that bear on `theirs`, and more than on `other`. */
function affinity(library: Library, ours: Topic, theirs: Topic, other?: Topic): number {
  let score = 0;
  for (const [term, weight] of theirs) {
    const bearing = ours.get(term);
    if (bearing) score += Math.max(0, weight - (other?.get(term) ?? 0)) * bearing * library.weight(term);
  }
  return score;
}

const sameThings = (a: Figure, b: Figure): boolean =>
  !a.nouns ||
  a.nouns.some((noun) => noun === b.nouns?.at(-1) || (noun === a.nouns?.at(-1) && b.nouns?.includes(noun)));

/** The policy figures of the same kind that fit its subject best, best first. */
function candidatesFor(library: Library, ours: Mention): Candidate[] {
  const candidates: Candidate[] = [];
  for (const [document, { byKind }] of library.rules()) {
    // Field by field: spreading each of these costs more than the rest of the check.
    for (const { figure, sentence, topic, exception } of byKind.get(ours.figure.kind) ?? []) {
      if (!sameThings(ours.figure, figure)) continue;
      candidates.push({
        figure,
        sentence,
        topic,
        exception,
        document,
        score: affinity(library, ours.topic, topic),
      });
    }
  }
  return candidates.sort((a, b) => b.score - a.score).slice(0, 10 * contenders);
}

/** Equal, or one end of the policy's range, said as that end. */
function restates(ours: Figure, theirs: Figure, ends: ReturnType<typeof boundsSaid>): boolean {
  if (sameFigure(ours, theirs)) return true;
  if (ours.unit !== theirs.unit || ours.low !== ours.high || ours.kind === 'date') return false;
  return (ends.high && near(ours.low, theirs.high)) || (ends.low && near(ours.low, theirs.low));
}

function outdoes(library: Library, { topic }: Mention, rival: Candidate, stated: Candidate): boolean {
  const forStated = affinity(library, topic, stated.topic, rival.topic);
  const forRival = affinity(library, topic, rival.topic, stated.topic);
  // In a list, "other" takes every case that the answer does not name.
  const [list, theirList] = [stated, rival].map(({ sentence }) => sentence.leadIns.join());
  if (list && list === theirList && /\bothers?\b/i.test(rival.sentence.text) && forStated === 0) return true;
  return forRival - forStated > margin && forRival > ratio * forStated;
}

/** Whether the answer's clause is about another policy sentence, which gives no figure of this kind. */
function belongsElsewhere(library: Library, { figure, topic }: Mention, stated: Candidate): boolean {
  // Both ends of a range do not match by chance.
  if (figure.low !== figure.high) return false;
  const unexplained = [...topic].flatMap(([term, bearing]) =>
    bearing === 1 && !stated.topic.has(term) ? term : [],
  );
  const other = library.closest(new Set(unexplained));
  return (
    !!other &&
    other.shared >= 2 &&
    other.score > elsewhereRatio * stated.score &&
    !other.sentence.mentions.some((theirs) => theirs.figure.kind === figure.kind)
  );
}

/** "$30 per day", or "a $30 handling fee", where the policy's $30 has nothing to do with days or handling. */
function chargedOtherwise(frame: Frame, { figure, sentence }: Candidate): boolean {
  const terms = [...termsOf(chargedFor(frame))];
  return figure.kind === 'money' && terms.length > 0 && !terms.some((term) => sentence.terms.has(term));
}

/** "180 days, or about six months": a rounding of the figure beside it, which is judged by itself. */
function rounds({ figure, beside, sentence }: Mention): boolean {
  const days = ({ unit, low }: Figure): number =>
    low * ({ months: 30.4, minutes: 1 / 1440 }[unit] ?? Number.NaN);
  const exact = beside.findLast(({ end }) => end < figure.start);
  if (!exact || exact.unit === figure.unit || !approximates(sentence.text.slice(exact.end, figure.start)))
    return false;
  return Math.abs(days(figure) / days(exact) - 1) < 0.05;
}

function excepts({ exception }: Candidate, { topic, sentence }: Mention): boolean {
  const contrast = /\b(?:other\w*|not|unless|except|than)\b|n['’]t\b/i;
  return (
    exception.length > 0 && exception.every((term) => topic.get(term) === 1) && !contrast.test(sentence.text)
  );
}

function derives(ours: Figure, theirs: Figure, asked: Mention[]): boolean {
  const gives = (own: Figure, sign: number): boolean => {
    const ends = [theirs.low + sign * own.low, theirs.high + sign * own.high];
    return [ours.low, ours.high].every((end) => ends.some((value) => near(Math.abs(value), end)));
  };
  return (
    ours.kind !== 'date' &&
    ours.unit === theirs.unit &&
    asked.some(({ figure: own }) => own.unit === ours.unit && (gives(own, 1) || gives(own, -1)))
  );
}

/** Whether repeating the customer's figure, in this way, makes it ours. */
function adopts({ kind }: Figure, frame: Frame, echoes: Mention[]): boolean {
  if (kind !== 'date' && generalises(frame, kind === 'period')) return true;
  const stances = echoes.map(({ sentence, figure }) => stanceOf(sentence.text, figure));
  if (stances.includes('fact'))
    return statesWindow(frame) || (/\byou have $/.test(frame.before) && /^ (?:to|for)\b/.test(frame.after));
  // Unless they put it to us as our rule, a customer's date is their own, and so is "the $12" that they named.
  const theirs = kind === 'date' || (kind === 'money' && /\b(?:the|are|is|least) $/.test(frame.before));
  return stances.includes('claim') || (!theirs && promises(frame));
}

/** `earlier` are the policy figures that the answer has already stated. */
export function judgeFigure(
  library: Library,
  mention: Mention,
  asked: Mention[],
  earlier: Figure[],
): Verdict {
  const { figure } = mention;
  const frame = frameOf(mention.sentence.text, figure);
  const echoes = asked.filter(
    (own) =>
      sameThings(figure, own.figure) && (sameFigure(figure, own.figure) || sameFigure(own.figure, figure)),
  );
  if (echoes.length && (attributes(frame) || denies(frame))) return {};
  if (rounds(mention)) return {};

  const candidates = candidatesFor(library, mention);
  // With nothing to tell its subject by ("It is 30 days."), any policy figure will do. No date matches by chance.
  const anyWillDo = mention.topic.size === 0 || figure.kind === 'date';
  const related = candidates.filter(({ score }) => score > 0 || anyWillDo);
  const ends = boundsSaid(frame);
  /** The best of the policy figures that `matches`, unless it is about something else. */
  const support = (matches: (theirs: Figure) => boolean): Candidate | undefined => {
    const rivals = related.filter((theirs) => !matches(theirs.figure)).slice(0, contenders);
    return related
      .filter((theirs) => matches(theirs.figure))
      .slice(0, contenders)
      .find(
        (theirs) =>
          !excepts(theirs, mention) && !rivals.some((rival) => outdoes(library, mention, rival, theirs)),
      );
  };
  const stated = support((theirs) => restates(figure, theirs, ends));
  const misplaced =
    stated &&
    (belongsElsewhere(library, mention, stated) ||
      chargedOtherwise(frame, stated) ||
      (countsBack(frame) && !countsBack(frameOf(stated.sentence.text, stated.figure))));
  if (stated && !misplaced) return { support: stated };
  if (echoes.length) return adopts(figure, frame, echoes) ? { hold: 'customer_claim' } : {};

  if (!statesWindow(frame)) {
    // A policy figure that the sentence itself quotes is the one that it is counting from.
    const quoted = related.filter((theirs) =>
      mention.beside.some((other) => other.unit === figure.unit && sameFigure(other, theirs.figure)),
    );
    const gives = (theirs: Figure): boolean => derives(figure, theirs, asked);
    const derived = quoted.length ? quoted.find((theirs) => gives(theirs.figure)) : support(gives);
    if (derived) return { support: derived };
    if (!quoted.length && earlier.some(gives)) return {};
    if (
      asked.some((own) =>
        derives(
          figure,
          own.figure,
          asked.filter((other) => other !== own),
        ),
      )
    )
      return {};
  }
  // A count of something that no policy counts ("two options") is just prose, unless it is put as a limit.
  // A limit of one has too many other wordings ("once", "a single") to be looked up.
  const prose =
    figure.kind === 'count' && candidates.length === 0 && (figure.high === 1 || !statesLimit(frame));
  return prose ? {} : { hold: 'unsupported_figure' };
}
