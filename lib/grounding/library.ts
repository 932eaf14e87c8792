// The mounted policies, indexed. A policy is read once under its hash, however many answers use it.
import { LRUCache } from 'lru-cache';
import { bodyStart, type PolicyDocument } from '../core/document.ts';
import { limits } from '../core/limits.ts';
import type { Figure } from './figures.ts';
import { type Mention, readSentences, type Sentence } from './reading.ts';
import { plain } from './terms.ts';

type Readable = Pick<PolicyDocument, 'content_hash' | 'text'>;

export interface PolicyIndex {
  sentences: Sentence[];
  byTerm: Map<string, Sentence[]>;
  byKind: Map<Figure['kind'], Mention[]>;
  byTarget: Map<string, Sentence[]>;
  /** Each thing that the policy puts a number on, such as "bag". */
  counted: Set<string>;
  /** The whole text as `plain` gives it, and where each sentence starts in that. */
  plain: string;
  starts: number[];
}

function add<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value): void {
  const values = map.get(key);
  if (values) values.push(value);
  else map.set(key, [value]);
}

function buildIndex(text: string): PolicyIndex {
  const sentences = readSentences(text, bodyStart(text));
  const index: PolicyIndex = {
    sentences,
    byTerm: new Map(),
    byKind: new Map(),
    byTarget: new Map(),
    counted: new Set(),
    plain: '',
    starts: [],
  };
  for (const sentence of sentences) {
    for (const term of sentence.terms) add(index.byTerm, term, sentence);
    for (const { target } of sentence.pointers) add(index.byTarget, target, sentence);
    for (const mention of sentence.mentions) {
      add(index.byKind, mention.figure.kind, mention);
      for (const noun of mention.figure.nouns ?? []) index.counted.add(noun);
    }
    index.starts.push(index.plain.length);
    index.plain += plain(sentence.text).trimEnd();
  }
  const headings = new Set(sentences.map(({ heading }) => heading));
  index.plain += ` |${[...headings].map(plain).join('|')}`;
  return index;
}

const indexes = new LRUCache<string, PolicyIndex>({ maxSize: 1.5 * limits.policyBytes });

export function indexOf({ content_hash, text }: Readable): PolicyIndex {
  const index = indexes.get(content_hash) ?? buildIndex(text);
  indexes.set(content_hash, index, { size: text.length + 1 });
  return index;
}

/** A sentence, and the position of the document that holds it. */
export interface Found {
  document: number;
  sentence: Sentence;
}

export class Library {
  readonly indexes: PolicyIndex[];
  /** The style document says how to write. It supports no figure, and is never cited. */
  readonly style: number | null;
  readonly #weights = new Map<string, number>();
  readonly #size: number;

  constructor(documents: Readable[], style: number | null) {
    this.indexes = documents.map(indexOf);
    this.style = style;
    this.#size = this.indexes.reduce((sum, { sentences }) => sum + sentences.length, 0);
  }

  /** Rare terms say more. */
  weight(term: string): number {
    let weight = this.#weights.get(term);
    if (weight === undefined) {
      const uses = this.indexes.reduce((sum, { byTerm }) => sum + (byTerm.get(term)?.length ?? 0), 0);
      weight = Math.log(1 + this.#size / Math.max(1, uses));
      this.#weights.set(term, weight);
    }
    return weight;
  }

  rules(): [document: number, index: PolicyIndex][] {
    return [...this.indexes.entries()].filter(([document]) => document !== this.style);
  }

  /** The sentence that has most in common with `terms`; the earliest, of equals. */
  closest(terms: Set<string>): (Found & { score: number; shared: number }) | undefined {
    let best: (Found & { score: number; shared: number }) | undefined;
    for (const [document, { byTerm }] of this.rules()) {
      const tallies = new Map<Sentence, { score: number; shared: number }>();
      for (const term of terms) {
        const weight = this.weight(term);
        for (const sentence of byTerm.get(term) ?? []) {
          const tally = tallies.get(sentence) ?? { score: 0, shared: 0 };
          tally.score += weight;
          tally.shared += 1;
          tallies.set(sentence, tally);
        }
      }
      for (const [sentence, tally] of tallies) {
        const earlier = best?.document === document && sentence.start < best.sentence.start;
        if (!best || tally.score > best.score || (tally.score === best.score && earlier)) {
          best = { document, sentence, ...tally };
        }
      }
    }
    return best;
  }

  /** The sentences that a quotation runs through. Nothing, if it is in no policy. */
  quoted(words: string): Found[] | undefined {
    for (const [document, { plain: whole, starts, sentences }] of this.indexes.entries()) {
      const at = whole.indexOf(words);
      if (at < 0) continue;
      const inHeading = at > whole.indexOf(' |');
      return sentences
        .filter(
          (_, n) =>
            !inHeading && (starts[n] as number) < at + words.length - 1 && (starts[n + 1] ?? Infinity) > at,
        )
        .map((sentence) => ({ document, sentence }));
    }
    return undefined;
  }
}
