// Sets each figure of an answer beside the figures that could explain it: the policies' and the customer's.
import { limits } from '../core/limits.ts';
import { endsIn, matchOf, operationOf } from './comparing.ts';
import { boundOf, directionOf, statesWindow } from './framing.ts';
import type { Library } from './library.ts';
import { type Ranked, Shortlist } from './ranking.ts';
import { clashes } from './rates.ts';
import { framed, type Mention, type Sentence } from './reading.ts';
import { termsAndPairsOf } from './terms.ts';
import { bearingOf, bearings, raise, type Topic } from './topics.ts';

export interface Exchange {
  library: Library;
  question: Sentence[];
  answer: Sentence[];
}

export interface Claim extends Exchange {
  ours: Mention;
  /** Whether the question asks how many. */
  wantsNumber: boolean;
  /** The answer's figures on either side of it. */
  fellows: Claim[];
  /** The customer's figures that it repeats. */
  echoes: Mention[];
  /** The customer's figures that it could be worked out from. */
  operands: Mention[];
  /** The policy figures that it restates, those that fit its words best first. */
  restated: Ranked<Mention>[];
  /** The policy figures that give it, added to one of the customer's or taken from it. */
  sources: Ranked<Mention>[];
  /** The policy figures of its kind that fit its words best, whatever their value. */
  rivals: Ranked<Mention>[];
}

/** Whether the answer gives this figure too. */
export const saidBy = (claims: Claim[], { figure }: Mention): boolean =>
  claims.some(({ ours }) => matchOf(ours.figure, figure));

/** The weight of the answer's words, from `least` up, that bear on `theirs`, and more than on `other`. */
export function affinity({ library, ours }: Claim, theirs: Topic, other?: Topic, least = 0): number {
  let score = 0;
  for (const [term, zone] of theirs) {
    const bearing = bearingOf(ours.topic, term);
    if (bearing && bearing >= least)
      score += Math.max(0, bearings[zone] - bearingOf(other, term)) * bearing * library.term(term).weight;
  }
  return score;
}

/** Equal figures still differ if they are counted per another unit, or back from an event and not on from it. */
const agrees = (ours: Mention, theirs: Mention): boolean =>
  !clashes(ours.rate, theirs.rate) &&
  !(directionOf(framed(ours)) === 'back' && directionOf(framed(theirs)) === 'on');

function claimOf(exchange: Exchange & Pick<Claim, 'wantsNumber'>, ours: Mention, asked: Mention[]): Claim {
  const { figure } = ours;
  const frame = framed(ours);
  const bound = boundOf(frame);
  // "Within 10 days of delivery" states a rule, even where 10 is what is left of one.
  const isRule = statesWindow(frame) && /^ (?:of|after)\b/.test(frame.after);
  // "More than one card" gives nothing to add to.
  const operands = asked
    .filter((own) => !isRule && endsIn(own.figure, figure) && !/^(?:one|a single)$/i.test(own.written))
    .slice(0, 12);
  const [restated, sources, rivals] = [
    new Shortlist<Mention>(3),
    new Shortlist<Mention>(3),
    new Shortlist<Mention>(8),
  ];
  exchange.library.compare(ours, (theirs, score, document) => {
    if (theirs.name && theirs.name !== ours.name) return;
    rivals.offer(theirs, document, score);
    const match = restated.wants(score) && matchOf(figure, theirs.figure);
    if (match && (match === 'equal' || match === (bound ?? match)) && agrees(ours, theirs))
      restated.offer(theirs, document, score);
    if (sources.wants(score) && operands.some((own) => operationOf(figure, own.figure, theirs.figure)))
      sources.offer(theirs, document, score);
  });
  return {
    ...exchange,
    ours,
    fellows: [],
    echoes: asked.filter((own) => matchOf(figure, own.figure) ?? matchOf(own.figure, figure)),
    operands,
    restated: restated.entries,
    sources: sources.entries,
    rivals: rivals.entries,
  };
}

const around = <Item>(items: Item[], index: number): Item[] => [
  ...items.slice(Math.max(0, index - 6), index),
  ...items.slice(index + 1, index + 7),
];

export function claimsOf(exchange: Exchange): Claim[] {
  // A figure past these is not known for the customer's, so an answer that repeats it is held.
  const asked = exchange.question.flatMap(({ mentions }) => mentions).slice(0, 40);
  const askedTerms = [...new Set(exchange.question.flatMap(({ text }) => termsAndPairsOf(text)))].slice(
    0,
    200,
  );
  const wantsNumber = exchange.question.some(({ text }) =>
    /\bhow (?:many|often|old)|\b(?:max|min|limit|cap|age)/i.test(text),
  );
  const mentions = exchange.answer.flatMap((sentence) => sentence.mentions).slice(0, limits.figures);
  const claims = mentions.map((ours, index) => {
    // A word of the question that the answer ties to another figure says nothing of this one.
    const others = around(mentions, index).filter(({ figure }) => figure.kind === ours.figure.kind);
    const free = askedTerms.filter((term) =>
      others.every(({ topic }) => bearingOf(topic, term) < bearings.label),
    );
    raise(ours.topic, free, 'question');
    return claimOf({ ...exchange, wantsNumber }, ours, asked);
  });
  claims.forEach((claim, index) => {
    claim.fellows = around(claims, index);
  });
  return claims;
}
