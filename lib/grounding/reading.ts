// Reads a text, be it a policy, a question or an answer, into sentences and what each of them states.
import type { Span } from '../core/document.ts';
import { type Figure, figuresIn } from './figures.ts';
import { type Passage, passagesOf } from './passages.ts';
import { type Pointer, pointersIn } from './pointers.ts';
import { termsOf } from './terms.ts';

/** How strongly each term bears on a figure, from 0 to 1. */
export type Topic = Map<string, number>;

/** A figure in its sentence. Offsets are within the sentence. */
export interface Mention {
  figure: Figure;
  sentence: Sentence;
  topic: Topic;
}

export interface Sentence extends Passage {
  terms: Set<string>;
  mentions: Mention[];
  pointers: Pointer[];
}

const clauseBreak = /[,;:()—–|]| - |\s(?:and|but|while|whereas|or|so|then)\s/g;
// Further than any clause reaches. It keeps the work linear on a text with no full stops.
const reach = 300;

export function raise(topic: Topic, terms: Iterable<string>, weight: number): void {
  for (const term of terms) if (weight > (topic.get(term) ?? 0)) topic.set(term, weight);
}

/** Words in a figure's own clause bear on it most, and those in another figure's clause hardly at all. */
function topicOf(text: string, figures: Figure[], index: number): Topic {
  const figure = figures[index] as Figure;
  const others = figures.slice(Math.max(0, index - 4), index + 5).filter((other) => other !== figure);
  const from = Math.max(0, figure.start - reach);
  const around = text.slice(from, figure.end + reach);
  const cuts = [...around.matchAll(clauseBreak)].map((match) => from + match.index);
  const topic: Topic = new Map();
  [from, ...cuts].forEach((start, position) => {
    const end = cuts[position] ?? from + around.length;
    const holds = (span: Span): boolean => span.start < end && span.end > start;
    const rival = others.some((other) => other.kind === figure.kind && holds(other));
    raise(topic, termsOf(text.slice(start, end)), holds(figure) ? 1 : rival ? 0.2 : 0.7);
  });
  return topic;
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
    const figures = figuresIn(rest);
    // "Days" is a unit, not a subject: every period would otherwise be about every other.
    const words = blank(rest, figures);
    const sentence: Sentence = { ...passage, terms: termsOf(words), mentions: [], pointers };
    sentence.mentions = figures.map((figure, index) => ({
      figure,
      sentence,
      topic: topicOf(words, figures, index),
    }));
    return sentence;
  });
  sentences.forEach(({ mentions, leadIns, heading, block }, index) => {
    const neighbours = [sentences[index - 1], sentences[index + 1]].filter((other) => other?.block === block);
    for (const { topic } of mentions) {
      raise(topic, termsOf(leadIns.join(' ')), 0.9);
      raise(topic, termsOf(heading.slice(0, reach)), 0.5);
      for (const other of neighbours) raise(topic, termsOf(other?.text.slice(0, reach) ?? ''), 0.25);
    }
  });
  return sentences;
}
