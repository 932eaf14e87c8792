// Reads a text, be it a policy, a question or an answer, into sentences and what each of them states.
import type { Span } from '../core/document.ts';
import { type Figure, figuresIn } from './figures.ts';
import { type Passage, passagesOf } from './passages.ts';
import { type Pointer, pointersIn } from './pointers.ts';
import { termsAndPairsOf, termsOf } from './terms.ts';

/** How strongly each term bears on a figure, from 0 to 1. */
export type Topic = Map<string, number>;

/** A figure in its sentence. Offsets are within the sentence. */
export interface Mention {
  figure: Figure;
  sentence: Sentence;
  /** The figures on either side of it. */
  beside: Figure[];
  topic: Topic;
  /** In "at once if it is a gift card, otherwise in 5 days": the case that the figure does not cover. */
  exception: string[];
}

export interface Sentence extends Passage {
  terms: Set<string>;
  mentions: Mention[];
  pointers: Pointer[];
}

const clauseBreak = /[,;:()—–|]| - |\s(?:and|but|while|whereas|or|so|then)\s/g;
// Further than any clause reaches. It keeps the work linear on a text with no full stops.
const reach = 300;
const pairWeight = 0.6;

export function raise(topic: Topic, terms: Iterable<string>, weight: number): void {
  for (const term of terms) if (weight > (topic.get(term) ?? 0)) topic.set(term, weight);
}

/** Words in a figure's own clause bear on it most, and those in another figure's clause hardly at all. */
function topicOf(text: string, figures: Figure[], index: number, others: Figure[]): Topic {
  const figure = figures[index] as Figure;
  const from = Math.max(0, figure.start - reach, figures[index - 3]?.end ?? 0);
  const around = text.slice(from, Math.min(figure.end + reach, figures[index + 3]?.start ?? text.length));
  const cuts = [...around.matchAll(clauseBreak)].map((match) => from + match.index);
  const topic: Topic = new Map();
  [from, ...cuts].forEach((start, position) => {
    const end = cuts[position] ?? from + around.length;
    const holds = (span: Span): boolean => span.start < end && span.end > start;
    const rival = others.some((other) => other.kind === figure.kind && holds(other));
    const weight = holds(figure) ? 1 : rival ? 0.35 : 0.6;
    const [terms, pairs] = termsAndPairsOf(text.slice(start, end));
    raise(topic, terms, weight);
    raise(topic, pairs, weight * pairWeight);
  });
  return topic;
}

function exceptionOf(text: string, { start }: Figure): string[] {
  const [condition = '', clause = ''] = text
    .slice(Math.max(0, start - reach), start)
    .split(/[,;]/)
    .slice(-2);
  const [, ...cases] = /^\s*otherwise\b/i.test(clause) ? condition.split(/\b(?:if|for|when)\b/i) : [];
  return [...termsOf(cases.at(-1) ?? '')];
}

const blank = (text: string, spans: Span[]): string =>
  spans
    .map(({ start, end }, index) => text.slice(spans[index - 1]?.end ?? 0, start) + ' '.repeat(end - start))
    .join('') + text.slice(spans.at(-1)?.end ?? 0);

export function readSentences(text: string, from = 0): Sentence[] {
  const sentences = passagesOf(text, from).map((passage) => {
    // A short hash, as in a prompt's document header, is no figure.
    const { pointers, rest } = pointersIn(
      passage.text.replace(/sha256:\w+/g, (hash) => ' '.repeat(hash.length)),
    );
    const figures = figuresIn(rest, [...termsOf(passage.leadIns.at(-1) ?? '')]);
    // "Days" is a unit, not a subject: every period would otherwise be about every other.
    const words = blank(rest, figures);
    const sentence: Sentence = { ...passage, terms: termsOf(words), mentions: [], pointers };
    sentence.mentions = figures.map((figure, index) => {
      const beside = figures.slice(Math.max(0, index - 2), index + 3).filter((other) => other !== figure);
      return {
        figure,
        sentence,
        beside,
        topic: topicOf(words, figures, index, beside),
        exception: exceptionOf(words, figure),
      };
    });
    return sentence;
  });
  sentences.forEach(({ mentions, leadIns, heading, block }, index) => {
    if (mentions.length === 0) return;
    const setting: Topic = new Map();
    raise(setting, termsOf(leadIns.join(' ')), 0.9);
    raise(setting, termsOf(heading.slice(0, reach)), 0.5);
    for (const other of [sentences[index - 1], sentences[index + 1]]) {
      if (other?.block === block) raise(setting, [...other.terms].slice(0, 30), 0.25);
    }
    for (const { topic } of mentions) for (const [term, weight] of setting) raise(topic, [term], weight);
  });
  return sentences;
}
