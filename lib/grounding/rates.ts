// What a figure is counted per: "€18 per person, per day", "£5 a month", "the daily limit is $800".
import type { Figure } from './figures.ts';
import { stemOf } from './terms.ts';

export interface Rate {
  /** The units, of time or of measure, that follow it or head its column. */
  units: string[];
  /** The units that lead up to it, which may belong to something else. */
  leading: string[];
  things: string[];
}

const units = new Map(
  [
    'minute min',
    'hour hr',
    'day dai night',
    'week wk',
    'month mo',
    'quarter',
    'year yr annum annual',
    ...['mb', 'gb', 'tb', 'kg', 'lb', 'mile', 'km'],
  ].flatMap((line) => line.split(' ').map((word) => [word, line] as const)),
);
const unit = `(${[...units.keys()].join('|')})`;
const qualifier =
  'calendar|billing|rolling|policy|membership|single|one|business|working|additional|extra|further|full';
const perUnit = new RegExp(
  `(?:\\b(?:per|an?|each|every|any) |/ ?)(?:(?:${qualifier}) ){0,2}${unit}\\b|\\b${unit}ly\\b|\\b(annual)\\b`,
  'g',
);
const perThing = /(?:\bper |\bfor (?:each|every) |\/)((?:[a-z]+ ?){1,2})/g;
const rateEnd = /[;:(|]|,(?! per)|\b(?:and|but|or|if|when|after|before|until|with|so|plus|instead)\b/;

const unitsIn = (text: string): string[] =>
  [...text.toLowerCase().matchAll(perUnit)].flatMap(([, a, b, c]) => units.get(a ?? b ?? c ?? '') ?? []);

export function rateOf(text: string, figures: Figure[], index: number, column: string): Rate {
  const { start, end } = figures[index] as Figure;
  // A figure in words may be the rate itself: "3 fees in a day".
  const next = figures.slice(index + 1, index + 4).find((it) => /\d/.test(text.slice(it.start, it.end)));
  const following = text.slice(end, Math.min(end + 60, next?.start ?? text.length));
  const [after = ''] = following.toLowerCase().replace(/\s+/g, ' ').split(rateEnd);
  const before = text.slice(Math.max(start - 60, figures[index - 1]?.end ?? 0), start);
  return {
    units: unitsIn(`${after}|${column}`),
    leading: unitsIn(before.split(/[;,]|\b(?:and|but|or)\b/).at(-1) as string),
    things: [...after.matchAll(perThing)].flatMap(([all, words = '']) =>
      unitsIn(all).length ? [] : words.trim().split(' ').map(stemOf),
    ),
  };
}

/** "£5 a day" is not "£5 a month", nor "£5 per visit". */
export function clashes(ours: Rate, theirs: Rate): boolean {
  const known = [...theirs.units, ...theirs.leading];
  return (
    ours.units.length > 0 &&
    known.length + theirs.things.length > 0 &&
    !ours.units.some((it) => known.includes(it))
  );
}
