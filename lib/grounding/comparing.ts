// When two figures say the same, and when one follows from two others.
import type { Figure } from './figures.ts';
import { anyCurrency } from './units.ts';

export const near = (a: number, b: number): boolean => Math.abs(a - b) < 1e-6;

export const isBare = ({ nouns }: Figure): boolean => nouns?.length === 0;

/** The ends of `a` in the unit of `b`, if it has them. A bare number borrows its unit: "10 days, so 3 more". */
export function endsIn(a: Figure, b: Figure): [low: number, high: number] | undefined {
  const unnamed = a.kind === b.kind && (a.unit === anyCurrency || b.unit === anyCurrency);
  if (a.unit === b.unit || unnamed) return [a.low, a.high];
  if (!a.size || !b.size) return undefined;
  if (isBare(a)) return [a.low * b.size, a.high * b.size];
  return isBare(b) ? [a.low / a.size, a.high / a.size] : undefined;
}

const yearInMinutes = 365 * 1440;
const isYear = ({ unit, low, high }: Figure): boolean =>
  low === high && ((unit === 'months' && low === 12) || (unit === 'minutes' && low === yearInMinutes));

export type End = 'low end' | 'high end';

const days = ({ unit, low }: Figure): number =>
  low * ({ months: 30.4, minutes: 1 / 1440 }[unit] ?? Number.NaN);

/** "180 days" and "six months". */
export const roundsTo = (a: Figure, b: Figure): boolean =>
  a.unit !== b.unit && Math.abs(days(a) / days(b) - 1) < 0.05;

/** How `ours` restates `theirs`, if it does. */
export function matchOf(ours: Figure, theirs: Figure): 'equal' | End | undefined {
  if (ours.kind === 'date' || theirs.kind === 'date') {
    const parts = theirs.unit.split('-');
    const agrees = ours.unit.split('-').every((part, index) => part === '?' || part === parts[index]);
    return agrees && ours.kind === theirs.kind ? 'equal' : undefined;
  }
  const ends = endsIn(ours, theirs);
  if (!ends) return isYear(ours) && isYear(theirs) ? 'equal' : undefined;
  const [low, high] = [near(ends[0], theirs.low), near(ends[1], theirs.high)];
  if (low && high) return 'equal';
  if (ours.low !== ours.high) return undefined;
  return low ? 'low end' : high ? 'high end' : undefined;
}

/** Whether two counts are of the same thing: "2 bags" and "2 free checked bags". */
export const sameThings = ({ nouns: ours = [] }: Figure, { nouns: theirs = [] }: Figure): boolean =>
  ours.some((noun) => noun === theirs.at(-1) || (noun === ours.at(-1) && theirs.includes(noun)));

/** Whether `result` is `a` and `b` put together, or what is between them. Either end of a range will do. */
export function operationOf(result: Figure, a: Figure, b: Figure): 'sum' | 'difference' | undefined {
  if (result.kind === 'date' || !a.high || !b.high) return undefined;
  const unit = !isBare(b) ? b : !isBare(a) ? a : result;
  const ours = endsIn(result, unit);
  const first = ours && endsIn(a, unit);
  const second = first && endsIn(b, unit);
  if (!ours || !first || !second) return undefined;
  if (gives(ours[0], first, second, 1) && gives(ours[1], first, second, 1)) return 'sum';
  return gives(ours[0], first, second, -1) && gives(ours[1], first, second, -1) ? 'difference' : undefined;
}

function gives(value: number, first: number[], second: number[], sign: number): boolean {
  for (const x of first) for (const y of second) if (near(Math.abs(x + sign * y), value)) return true;
  return false;
}
