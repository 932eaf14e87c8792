// What a sentence says without a number: the figures that it implies, and the cases that it leaves out.
import { type Figure, figureAt } from './figures.ts';
import { termsOf } from './terms.ts';
import { reach } from './topics.ts';
import { anyCurrency } from './units.ts';

const implications: [RegExp, Figure['kind'], unit: string, value: number][] = [
  [/\b(?:annual(?:ly)?|yearly)\b/gi, 'period', 'months', 12],
  [/\bmonthly\b/gi, 'period', 'months', 1],
  [/\bweekly\b/gi, 'period', 'minutes', 10_080],
  [/\b(?:immediately|instantly|right away|at once|any ?time)\b/gi, 'period', 'minutes', 0],
  [/\b(?:full(?:y)? refund|in full|money back)/gi, 'percent', '%', 100],
  [
    /\b(?:free|complimentary|(?:no|without(?: an?y?)?) (?:\w+ )?(?:charge|cost|fee))\b/gi,
    'money',
    anyCurrency,
    0,
  ],
];

export const impliedIn = (text: string): Figure[] =>
  implications.flatMap(([pattern, kind, unit, value]) =>
    [...text.matchAll(pattern)].map(({ 0: words, index }) =>
      figureAt({ kind, unit, low: value, high: value }, index, index + words.length),
    ),
  );

export const refusal =
  /\b(?:not|no|never|cannot|non|exclu\w+|except|other than|unless|final sale|exempt)\b|n['’]t\b/i;
const turn = /[;:]|\b(?:but|otherwise|and (?=\w+ not))|(?=\b(?:except|other than|excluding|unless)\b)/i;

/** The terms of the clauses that say no. */
export const deniedIn = (text: string): Set<string> =>
  termsOf(
    text
      .slice(0, 4 * reach)
      .split(turn)
      .filter((part) => refusal.test(part))
      .join(' '),
  );

/** The case that a figure does not cover: "at once if it is a gift card, otherwise in 5 days". */
export function exceptionOf(text: string, { start, end }: Figure): Set<string> {
  const before = text.slice(Math.max(0, start - reach), start);
  const [, condition = ''] = /\b(?:if|for|when)\b([^,;]*)[,;]\s*otherwise\b[^,;]*$/i.exec(before) ?? [];
  const [, excepted = ''] =
    /\b(?:except|excluding|other than|apart from)\b([^;]*)/i.exec(text.slice(end, end + reach)) ?? [];
  return termsOf(`${condition} ${excepted}`);
}
