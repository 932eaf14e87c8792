// What a figure is about: the words around it, each by where it stands.
import type { Span } from '../core/document.ts';
import type { Figure } from './figures.ts';
import { termsAndPairsOf } from './terms.ts';

/** How strongly a word bears on a figure, by where it stands. */
export const bearings = {
  clause: 1,
  /** The line that introduces a list, a table's row and column, or the bold words that open a paragraph. */
  label: 0.9,
  sentence: 0.6,
  question: 0.6,
  heading: 0.5,
  neighbour: 0.25,
  /** The clause of another figure of the same kind. */
  rival: 0.2,
  paragraph: 0.12,
};

export type Zone = keyof typeof bearings;
/** Terms, and pairs of terms that stand side by side. */
export type Topic = Map<string, Zone>;

export const isPair = (term: string): boolean => term.includes(' ');

export function bearingOf(topic: Topic | undefined, term: string): number {
  const zone = topic?.get(term);
  return zone ? bearings[zone] : 0;
}

export function raise(topic: Topic, terms: Iterable<string>, zone: Zone): void {
  for (const term of terms) if (bearings[zone] > bearingOf(topic, term)) topic.set(term, zone);
}

/** Further than any clause reaches. It keeps the work linear on a text with no full stops. */
export const reach = 300;

const clauseBreak =
  /[,;:()—–|]| - |\n(?=\W{0,2}[A-Z][\w -]{1,30}:)|\s(?:and|but|while|whereas|or|so|then|plus|otherwise)\s/g;
/** A clause that has no subject of its own: "…, and from backups within 60 days". */
const elliptical =
  /^[,;]?\s*(?:(?:and|but|or|otherwise|then)\s+)?(?:(?:from|in|on|within|for|is|are|it|to|after|by|at|up|free)\b|$)/i;
/** What such a clause does not take over from the one before it: "from our servers". */
const lastPhrase = /\b(?:from|for|on|in|via)\s(?!.*\b(?:from|for|on|in|via)\s+\w).*$/s;

/** `text` is the sentence with its figures blanked out. */
export function topicOf(text: string, figures: Figure[], index: number): Topic {
  const figure = figures[index] as Figure;
  const rivals = figures
    .slice(Math.max(0, index - 3), index + 4)
    .filter((other) => other !== figure && other.kind === figure.kind);
  const from = Math.max(0, figure.start - reach, figures[index - 4]?.end ?? 0);
  const to = Math.min(figure.end + reach, figures[index + 4]?.start ?? text.length);
  const cuts = [...text.slice(from, to).matchAll(clauseBreak)].map((match) => from + match.index);
  const clauses = [from, ...cuts].map((start, position): Span & { zone: Zone } => {
    const end = cuts[position] ?? to;
    const holds = (span: Span): boolean => span.start < end && span.end > start;
    return { start, end, zone: holds(figure) ? 'clause' : rivals.some(holds) ? 'rival' : 'sentence' };
  });

  const topic: Topic = new Map();
  const add = (words: string, zone: Zone): void => raise(topic, termsAndPairsOf(words), zone);
  clauses.forEach(({ start, end, zone }, position) => {
    // A row's first cell names all of its figures, and the words before a colon name the next one.
    const named = text[end] === ':' ? clauses[position + 1]?.zone : undefined;
    const label = named === 'clause' || (text[end] === '|' && position < 2);
    add(text.slice(start, end), zone !== 'sentence' ? zone : label ? 'label' : (named ?? zone));
  });
  const { start = 0 } = clauses.find(({ zone }) => zone === 'clause') ?? {};
  if (rivals[0] && rivals[0].start < start && elliptical.test(text.slice(start, figure.start)))
    add(text.slice(from, rivals[0].start).replace(lastPhrase, ''), 'label');
  return topic;
}
