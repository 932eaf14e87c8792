// Finds the amounts, percentages, periods, measures, dates, times and counts in a sentence.
import type { Span } from '../core/document.ts';
import { numberPattern, parseNumber } from './numbers.ts';
import { isStopWord, stemOf, wordsOf } from './terms.ts';
import { currencies, measures, patternOf, periods } from './units.ts';

export interface Figure extends Span {
  /** Figures of one kind compete: "30 days" and "5 business days" are both periods. */
  kind: 'period' | 'money' | 'percent' | 'measure' | 'date' | 'time' | 'count';
  /** Figures are equal only in the same unit. Weeks, days and hours are all counted in minutes. */
  unit: string;
  low: number;
  high: number;
  /** How many of the unit there are in what was written: 1,440 for days. */
  size?: number;
  /** For a count, the words after it, one of which is the thing counted. A bare number has none. */
  nouns?: string[];
}

const symbol = '[$€£¥₹]|\\b(?:usd|eur|gbp|jpy|inr|cad|aud|chf)';

const fractions: Record<string, number> = {
  half: 50,
  '(?:a|one)[ -]third': 100 / 3,
  'two[ -]thirds': 200 / 3,
  '(?:a|one)[ -]quarter': 25,
  'three[ -]quarters': 75,
};

const months = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const month = `\\b(?:january|february|march|april|june|july|august|sept(?:ember)?|october|november|december|${months.join('|')})\\b(?:\\.(?= ))?`;
const day = '\\b\\d{1,2}(?:st|nd|rd|th)?\\b';
// "Up to 2 may come" names no month.
const notTheVerb = '(?!may (?!(?:and|but|so|or|at|for|to|in|on|i|is|was|if|when|with|until)\\b)[a-z])';
const date = [
  '\\b\\d{4}-\\d\\d-\\d\\d\\b|\\b\\d{1,2}[/.]\\d{1,2}[/.]\\d{4}\\b|\\b\\d{1,2}/\\d{1,2}/\\d\\d\\b',
  `(?:${month} ${day}|${day} (?:of )?${notTheVerb}${month})(?:,? \\d{4}\\b)?|${month} \\d{4}\\b`,
  '(?<=the )\\d{1,2}(?:st|nd|rd|th)(?= of (?:the|each|every)|[.,?!]|$)',
].join('|');

const filler =
  '(?:[ -](?:more|extra|free|idle|inactive|unused|remaining|full|whole|further|additional|calendar|consecutive|straight|separate|different|clear|complete|paid|billing|us)){0,2}';
const period = `(?<business>(?:business|working|work|banking)[ -])?(?<period>${patternOf(periods)})s?`;

// "a week" is a figure in "within a week", and none in "$5 a week" or "days in a week".
const beforeArticle =
  'within|after|for|in|to|than|about|have|get|takes?|allow|is|under|over|lasts?|least|wait|us|you|once';
const article = [
  `(?<!(?:hours|days|times) in )(?<=\\b(?:${beforeArticle}) )an?(?=${filler} (?:business |working )?(?:hour|day|week|month|year)\\b)`,
  '\\ban?(?= (?:fortnight|decade|(?:hour|day|week|month|year) ago))',
  '\\bhalf an?(?= (?:hour|day|year))',
].join('|');
const pronoun = `(?<=\\b(?:the|that|this|each|which|no|any|new|another|other) )one\\b(?![ -](?:hour|day|week|month|year))|one(?: of |-(?:off|time|way)|'s)`;
const ordinal = `(?=\\d+(?:st|nd|rd|th) (?:business |working )?day)\\d+|first(?= (?:hour|week|month|year)\\b)`;

const figurePattern = new RegExp(
  [
    `(?<date>${date})`,
    '(?<time>\\b\\d{1,2}(?:[:.]\\d\\d){0,2} ?[ap]\\.?m\\b|\\b\\d{1,2}(?::\\d\\d){1,2}\\b|\\b(?:noon|midday|midnight)\\b)',
    `(?<fraction>(?<!and a |second |first |other )\\b(?:${Object.keys(fractions).join('|')})\\b(?= (?:of(?! an hour)|off|your|the|price|back)\\b))`,
    '(?<times>\\btwice\\b|\\bonce(?= per )|(?<=\\bonly (?:\\w+ ){0,3})once\\b(?! (?:you|we|the|it|your)\\b))',
    `(?:(?<before>${symbol}) ?|(?<![a-z0-9#]|\\b(?:step|option) |(?<!unde|ove)[a-z0-9][-/]))(?!${pronoun})(?<low>a single(?= (?!hour|day|week|month|year))|${ordinal}|${numberPattern}|${article})(?:st|nd|rd|th)?(?: \\(\\d+\\))?` +
      `(?:(?: ?[-–—] ?|(?<!from [$€£¥₹][\\d.,]{1,20})-? to (?!one\\b)|-to-| or |(?<=between .{1,20}) and )(?:${symbol})?(?<high>${numberPattern}))?` +
      `(?:(?<half> and a half)?${filler}[ -]?(?:${period}(?<halfAfter> and a half)?|(?<percent>%|per ?cent\\b)|(?<after>${patternOf(currencies)})s?|(?<measure>${patternOf(measures)})s?))?`,
  ].join('|'),
  'g',
);

// Most sentences hold no figure, and this says so much sooner.
const mayHoldFigure = new RegExp(
  `${numberPattern}|once|twice|half|third|quarter|single|hour|day|week|night|month|year|noon|decade`,
  'i',
);

type Groups = Record<string, string | undefined>;
type Value = Pick<Figure, 'kind' | 'unit' | 'low' | 'high' | 'size' | 'nouns'>;

/** All figures are built here, and so have one shape: comparing objects of many shapes is several times slower. */
export const figureAt = (
  { kind, unit, low, high, size, nouns }: Value,
  start: number,
  end: number,
): Figure => ({ kind, unit, low, high, size, nouns, start, end });

/** The unit is year-month-day, with `?` for a part that was left out. */
function dateOf(text: string): Value {
  const named = months.findIndex((name) => text.includes(name)) + 1;
  const numbers = (text.match(/\d+/g) ?? []).map(Number);
  const year = numbers.find((number) => number > 31) ?? '?';
  // 01/02/2027 is ambiguous, so it equals only itself.
  const dayOfMonth = numbers.find((number) => number <= 31) ?? '?';
  const parts = named || numbers.length === 1 ? [year, named || '?', dayOfMonth] : numbers;
  return { kind: 'date', unit: parts.join('-'), low: 0, high: 0 };
}

function timeOf(text: string): Value {
  const [hour = text === 'midnight' ? 0 : 12, minute = 0] = (text.match(/\d+/g) ?? []).map(Number);
  const value = 60 * (/m$/.test(text) ? (hour % 12) + (text.includes('p') ? 12 : 0) : hour) + minute;
  return { kind: 'time', unit: 'clock', low: value, high: value };
}

function fractionOf(text: string): Value {
  const [, percent = 0] = Object.entries(fractions).find(([words]) => text.match(words)) ?? [];
  return { kind: 'percent', unit: '%', low: percent, high: percent };
}

function quantityOf(groups: Groups, rest: string): Value {
  const written = groups.low as string;
  const whole = /^(?:an?(?: single)?|first)$/.test(written) ? 1 : parseNumber(written);
  const low = whole + (groups.half || groups.halfAfter || written.startsWith('half') ? 0.5 : 0);
  const high = groups.high ? parseNumber(groups.high) : low;
  const scaled = (kind: Figure['kind'], [unit, size]: [string, number] = [kind, 1]): Value => ({
    kind,
    unit,
    low: low * size,
    high: high * size,
    size,
  });
  const currency = groups.before ?? groups.after;
  const [unit, size] = currencies[currency ?? ''] ?? [];
  if (unit && size) return scaled('money', [unit, groups.measure === 'm' ? 1e6 : size]);
  if (groups.percent) return scaled('percent', ['%', 1]);
  if (groups.measure) return scaled('measure', measures[groups.measure]);
  if (groups.period)
    return scaled('period', groups.business ? [`business ${groups.period}`, 1] : periods[groups.period]);

  const words = wordsOf(/^[ -]?(?:more )?([\p{L} -]*)/u.exec(rest)?.[1] ?? '').slice(0, 3);
  const stop = words.findIndex((word) => isStopWord(word) || /^(?:left|remain\w*)$/.test(word));
  return { ...scaled('count'), nouns: (stop < 0 ? words : words.slice(0, stop)).map(stemOf) };
}

function readValue(groups: Groups, rest: string): Value {
  if (groups.date) return dateOf(groups.date);
  if (groups.time) return timeOf(groups.time);
  if (groups.fraction) return fractionOf(groups.fraction);
  if (groups.times) return quantityOf({ low: groups.times === 'once' ? '1' : '2' }, ' times');
  return quantityOf(groups, rest);
}

export function figuresIn(sentence: string): Figure[] {
  if (!mayHoldFigure.test(sentence)) return [];
  // Each replacement keeps the length, so offsets hold.
  const text = sentence
    .replace(/[\s*_]/g, ' ')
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
    const figure = figureAt(readValue(groups, rest), original(index), original(end));
    // "2FA" and "37signals" are words.
    const inWord = /^(?:[A-Z]{2}|[a-z]{5}|[A-Z][a-z]{3})/.test(sentence.slice(figure.end, figure.end + 5));
    if (figure.kind !== 'count' || !inWord) figures.push(figure);
  }
  return figures;
}
