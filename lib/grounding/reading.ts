// Reads a text, be it a policy, a question or an answer, into sentences and what each of them states.
import type { Span } from '../core/document.ts';
import { type Figure, figuresIn } from './figures.ts';
import { type Frame, frameOf } from './framing.ts';
import { deniedIn, impliedIn, refusal } from './implications.ts';
import { type Passage, passagesOf } from './passages.ts';
import { type Pointer, pointersIn } from './pointers.ts';
import { type Rate, rateOf } from './rates.ts';
import { plain, termsOf } from './terms.ts';
import { raise, reach, type Topic, topicOf } from './topics.ts';

/** A figure in its sentence. Offsets are within the sentence. */
export interface Mention {
  figure: Figure;
  written: string;
  sentence: Sentence;
  topic: Topic;
  rate: Rate;
  /** Hardly put as a figure: "free", "annual", "a year". */
  implied: boolean;
  /** For a number that is part of a name, as in "Basecamp 4", the name. */
  name: string | undefined;
  frame: Frame | undefined;
}

export interface Sentence extends Passage {
  /** Its words, whatever their case, spacing and punctuation. */
  plain: string;
  terms: Set<string>;
  /** The terms that it says no to. */
  denied: Set<string>;
  /** Itself, and up to two sentences on each side under the same heading. */
  nearby: Sentence[];
  mentions: Mention[];
  pointers: Pointer[];
}

/** Worked out on first use, since no answer touches most of a policy's figures. */
export function framed(mention: Mention): Frame {
  mention.frame ??= frameOf(mention.sentence.text, mention.figure);
  return mention.frame;
}

const blank = (text: string, spans: Span[]): string =>
  spans
    .map(({ start, end }, index) => text.slice(spans[index - 1]?.end ?? 0, start) + ' '.repeat(end - start))
    .join('') + text.slice(spans.at(-1)?.end ?? 0);

/** For a table's row, the title of the column that holds `offset`. */
function columnOf({ text, leadIns }: Passage, offset: number): string {
  if (text[0] !== '|' || offset > 4 * reach) return '';
  return leadIns.at(-1)?.split('|')[text.slice(0, offset).split('|').length - 1] ?? '';
}

function nameOf(text: string, { kind, start, end }: Figure): string | undefined {
  if (kind !== 'count' || !/^\d+$/.test(text.slice(start, end))) return undefined;
  const [, name] = /(?:\[|\w )([A-Z]\w+) $/.exec(text.slice(Math.max(0, start - 30), start)) ?? [];
  return name;
}

/** `opening` is the bold words that open its paragraph. */
function readSentence(passage: Passage, opening: string, isPolicy: boolean): Sentence {
  // A short hash, as in a prompt's document header, is no figure.
  const { pointers, rest } = pointersIn(
    passage.text.replace(/sha256:\w+/g, (hash) => ' '.repeat(hash.length)),
  );
  const stated = figuresIn(rest);
  // "Days" is a unit, not a subject: every period would otherwise be about every other.
  const words = blank(rest, stated);
  const terms = termsOf(words);
  const lead = passage.leadIns.join(' ');
  const denied = refusal.test(lead) ? terms : deniedIn(words);
  const sentence: Sentence = {
    ...passage,
    plain: plain(passage.text),
    terms,
    denied,
    nearby: [],
    mentions: [],
    pointers,
  };
  const implied = new Set(isPolicy ? impliedIn(words) : []);
  const figures = [...stated, ...implied].sort((a, b) => a.start - b.start);
  if (figures.length === 0) return sentence;

  const [leadTerms, openingTerms, headingTerms] = [
    termsOf(lead),
    termsOf(opening),
    termsOf(passage.heading.slice(0, reach)),
  ];
  sentence.mentions = figures.map((figure, index) => {
    const written = passage.text.slice(figure.start, figure.end);
    const column = columnOf(passage, figure.start);
    const topic = topicOf(words, figures, index);
    raise(topic, [...termsOf(column), ...openingTerms], 'label');
    raise(topic, leadTerms, passage.text[0] === '|' ? 'neighbour' : 'label');
    raise(topic, headingTerms, 'heading');
    const faint = implied.has(figure) || (figure.unit === 'months' && /^(?:a|first) /i.test(written));
    return {
      figure,
      written,
      sentence,
      topic,
      rate: rateOf(rest, figures, index, column),
      implied: faint,
      name: nameOf(rest, figure),
      frame: undefined,
    };
  });
  return sentence;
}

export function readSentences(text: string, { from = 0, isPolicy = false } = {}): Sentence[] {
  let opening = '';
  // A policy reads the same however its lines were wrapped. An answer keeps its offsets, for the hold reasons.
  const passages = passagesOf(text, from).map((it) =>
    isPolicy ? { ...it, text: it.text.replace(/\s+/g, ' ') } : it,
  );
  const sentences = passages.map((passage, index, all) => {
    if (all[index - 1]?.block !== passage.block)
      opening = /^\*\*[^*]{1,60}\*\*/.exec(passage.text)?.[0] ?? '';
    return readSentence(passage, opening, isPolicy);
  });
  sentences.forEach((sentence, index) => {
    if (sentence.mentions.length === 0) return;
    sentence.nearby = sentences
      .slice(Math.max(0, index - 2), index + 3)
      .filter(({ heading }) => heading === sentence.heading);
    for (const distance of [-1, 1, -2, 2, -3, 3]) {
      const other = sentences[index + distance];
      if (other?.block !== sentence.block) continue;
      const terms = [...other.terms].slice(0, 30);
      for (const { topic } of sentence.mentions)
        raise(topic, terms, Math.abs(distance) === 1 ? 'neighbour' : 'paragraph');
    }
  });
  return sentences;
}
