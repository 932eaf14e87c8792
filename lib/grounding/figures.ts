// Finds the amounts, percentages, periods, dates, times and counts in a sentence.
import type { Span } from '../core/document.ts';
import { numberPattern, parseNumber } from './numbers.ts';
import { stemOf, wordsOf } from './terms.ts';

export interface Figure extends Span {
  /** Figures of one kind compete: "30 days" and "5 business days" are both periods. */
  kind: 'period' | 'money' | 'percent' | 'date' | 'time' | 'count';
  /** Figures are equal only in the same unit. Weeks, days and hours are all counted in minutes. */
  unit: string;
  low: number;
  high: number;
  /** For a count, the words after it, one of which is the thing counted. */
  nouns?: string[];
}

const periods: Record<string, [unit: string, size: number]> = {
  second: ['minutes', 1 / 60],
  min: ['minutes', 1],
  minute: ['minutes', 1],
  h: ['minutes', 60],
  hr: ['minutes', 60],
  hour: ['minutes', 60],
  day: ['minutes', 1440],
  week: ['minutes', 10_080],
  fortnight: ['minutes', 20_160],
  weekday: ['business day', 1],
  workday: ['business day', 1],
  month: ['months', 1],
  yr: ['months', 12],
  year: ['months', 12],
};

const currencies: Record<string, string> = {
  $: 'usd',
  dollar: 'usd',
  buck: 'usd',
  '€': 'eur',
  euro: 'eur',
  '£': 'gbp',
  pound: 'gbp',
  '¥': 'jpy',
  yen: 'jpy',
  '₹': 'inr',
  rupee: 'inr',
};
const symbol = '[$€£¥₹]|\\b(?:usd|eur|gbp|jpy|inr|cad|aud|chf)';
const currencyAfter = `[$€£¥₹](?!\\d)|(?:usd|eur|gbp|jpy|inr|cad|aud|chf|dollar|buck|euro|pound|yen|rupee|cent)s?\\b`;

const fractions: Record<string, number> = {
  half: 50,
  '(?:a|one)[ -]third': 100 / 3,
  'two[ -]thirds': 200 / 3,
  '(?:a|one)[ -]quarter': 25,
  'three[ -]quarters': 75,
};

const months = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const month = `\\b(?:january|february|march|april|june|july|august|sept(?:ember)?|october|november|december|${months.join('|')})\\b\\.?`;
const day = '\\b\\d{1,2}(?:st|nd|rd|th)?\\b';

const filler =
  '(?:[ -](?:more|extra|free|idle|inactive|unused|remaining|full|whole|further|additional|calendar|consecutive|straight|us))?';
const period = `(?<business>(?:business|working|work|banking)[ -])?(?<period>${Object.keys(periods).join('|')})s?\\b`;
const emphasis = '[*_]{0,2}';

// "a week" is a figure in "within a week", and none in "once a week" or "days in a week".
const article = `(?<!(?:hours|days|times) in )(?<=\\b(?:within|after|for|in|to|than|about|have|takes?|allow|is|under|over) )an?(?=${filler} (?:business |working )?(?:hour|day|week|fortnight|month|year)\\b)|\\ban?(?= (?:hour|day|week|month|year) ago)`;
const ordinal = `(?=\\d+(?:st|nd|rd|th) (?:business |working )?day)\\d+`;

const figurePattern = new RegExp(
  [
    `(?<date>\\b\\d{4}-\\d\\d-\\d\\d\\b|\\b\\d{1,2}[/.]\\d{1,2}[/.]\\d{4}\\b|\\b\\d{1,2}/\\d{1,2}/\\d\\d\\b|${month} ${day}(?:,? \\d{4}\\b)?|${day} (?:of )?(?!may [a-z])${month}(?:,? \\d{4}\\b)?|${month} \\d{4}\\b)`,
    '(?<time>\\b\\d{1,2}(?::\\d\\d){0,2} ?[ap]\\.?m\\b|\\b\\d{1,2}(?::\\d\\d){1,2}\\b)',
    `(?<fraction>(?<!and a |second |first |other )\\b(?:${Object.keys(fractions).join('|')})\\b(?= (?:of|off|your|the|price|back)\\b))`,
    '(?<times>\\btwice\\b|(?<=\\bonly (?:\\w+ ){0,3})once\\b(?! (?:you|we|the|it|your)\\b))',
    `(?:(?<before>${symbol}) ?|(?<![a-z0-9#]|[a-z0-9][-/]))(?<low>a single(?= (?!hour|day|week|month|year))|${ordinal}|${numberPattern}|${article})(?:st|nd|rd|th)?(?: \\(\\d+\\))?` +
      `(?:(?: ?[-–—] ?|(?<!from [$€£¥₹][\\d.,]{1,20})-? to |-to-| or |(?<=between .{1,20}) and )(?:${symbol})?(?<high>${numberPattern}))?${emphasis}` +
      `(?:${filler}[ -]?(?:${period}|(?<percent>%|per ?cent\\b)|(?<after>${currencyAfter})))?`,
  ].join('|'),
  'g',
);

// Most sentences hold no figure, and this says so much sooner.
const mayHoldFigure = new RegExp(
  `${numberPattern}|once|twice|half|third|quarter|single|hour|day|week|fortnight|month|year`,
  'i',
);

type Groups = Record<string, string | undefined>;
type Value = Pick<Figure, 'kind' | 'unit' | 'low' | 'high' | 'nouns'>;

/** The unit is year-month-day, with `?` for a part that was left out. */
function dateOf(text: string): Value {
  const named = months.findIndex((name) => text.includes(name)) + 1;
  const numbers = (text.match(/\d+/g) ?? []).map(Number);
  const year = numbers.find((number) => number > 31) ?? '?';
  // 01/02/2027 is ambiguous, so it equals only itself.
  const parts = named ? [year, named, numbers.find((number) => number <= 31) ?? '?'] : numbers;
  return { kind: 'date', unit: parts.join('-'), low: 0, high: 0 };
}

function timeOf(text: string): Value {
  const [hour = 0, minute = 0] = (text.match(/\d+/g) ?? []).map(Number);
  const value = 60 * (/m$/.test(text) ? (hour % 12) + (text.includes('p') ? 12 : 0) : hour) + minute;
  return { kind: 'time', unit: 'clock', low: value, high: value };
}

function fractionOf(text: string): Value {
  const [, percent = 0] = Object.entries(fractions).find(([words]) => text.match(words)) ?? [];
  return { kind: 'percent', unit: '%', low: percent, high: percent };
}

function quantityOf(
  groups: Groups,
  rest: string,
  previous?: Figure,
  listed: string[] = [],
): Value | undefined {
  const low = /^an?(?: single)?$/.test(groups.low as string) ? 1 : parseNumber(groups.low as string);
  const high = groups.high ? parseNumber(groups.high) : low;
  const scaled = (kind: Figure['kind'], unit: string, size = 1): Value => ({
    kind,
    unit,
    low: low * size,
    high: high * size,
  });
  const currency = (groups.before ?? groups.after)?.replace(/s$/, '');
  if (currency === 'cent') return scaled('money', 'usd', 0.01);
  if (currency) return scaled('money', currencies[currency] ?? currency);
  if (groups.percent) return scaled('percent', '%');
  if (groups.period && groups.business) return scaled('period', `business ${groups.period}`);
  if (groups.period) return scaled('period', ...(periods[groups.period] as [string, number]));

  const nouns = wordsOf(/^[ -]?[\p{L} *_]*/u.exec(rest)?.[0] ?? '').slice(0, 3);
  // In "3-5 business days, express 1-2" the last figure borrows its unit.
  if (previous?.kind === 'period' && groups.high && nouns.length === 0) {
    return scaled('period', previous.unit, previous.unit === 'minutes' ? 1440 : 1);
  }
  const stop = nouns.findIndex((noun) =>
    /^(?:of|for|from|per|to|in|at|by|and|or|but|if|the|that|is|are|was|on|with|you|we|i|can|will)$/.test(
      noun,
    ),
  );
  const counted = [...listed, ...(stop < 0 ? nouns : nouns.slice(0, stop)).map(stemOf)];
  return counted.length ? { ...scaled('count', 'count'), nouns: counted } : undefined;
}

function readValue(
  groups: Groups,
  rest: string,
  previous: Figure | undefined,
  listed: string[],
): Value | undefined {
  if (groups.date) return dateOf(groups.date);
  if (groups.time) return timeOf(groups.time);
  if (groups.fraction) return fractionOf(groups.fraction);
  if (groups.times) return quantityOf({ low: groups.times === 'once' ? '1' : '2' }, ' times');
  return quantityOf(groups, rest, previous, listed);
}

/** `listed` is what a list or table is about, and so what a bare number in it counts: "Business: 4". */
export function figuresIn(sentence: string, listed: string[]): Figure[] {
  if (!mayHoldFigure.test(sentence)) return [];
  // Each replacement keeps the length, so offsets hold.
  const text = sentence
    .replace(/\s/g, ' ')
    .replace(/[‐‑]/g, '-')
    .replace(/[A-Z]+/g, (it) => it.toLowerCase());
  const gaps = [...text.matchAll(/ {2,}/g)];
  const tight = text.replace(/ {2,}/g, ' ');
  let gap = 0;
  let shift = 0;
  const original = (offset: number): number => {
    for (let next = gaps[gap]; next && next.index - shift < offset; next = gaps[++gap])
      shift += next[0].length - 1;
    return offset + shift;
  };

  const figures: Figure[] = [];
  for (const { 0: matched, index, groups = {} } of tight.matchAll(figurePattern)) {
    const end = index + matched.length;
    const rest = tight.slice(end, end + 60);
    const bare =
      listed.length > 0 &&
      /[:|][ *_]*$/.test(tight.slice(Math.max(0, index - 6), index)) &&
      /^ ?(?:\||$)/.test(rest);
    const value = readValue(groups, rest, figures.at(-1), bare ? listed : []);
    if (value) figures.push({ ...value, start: original(index), end: original(end) });
  }
  return figures;
}

export const near = (a: number, b: number): boolean => Math.abs(a - b) < 1e-6;

const yearInMinutes = 365 * 1440;
const isYear = ({ unit, low, high }: Figure): boolean =>
  low === high && ((unit === 'months' && low === 12) || (unit === 'minutes' && low === yearInMinutes));

export function sameFigure(a: Figure, b: Figure): boolean {
  if (a.kind !== b.kind) return false;
  if (a.kind === 'date') {
    const theirs = b.unit.split('-');
    return a.unit.split('-').every((part, index) => part === '?' || part === theirs[index]);
  }
  if (a.unit === b.unit) return near(a.low, b.low) && near(a.high, b.high);
  return isYear(a) && isYear(b);
}
