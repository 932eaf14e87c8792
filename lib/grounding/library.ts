// The mounted policies, indexed. A policy is read once under its hash, however many answers use it.
import { LRUCache } from 'lru-cache';
import { bodyStart, type PolicyDocument } from '../core/document.ts';
import { limits } from '../core/limits.ts';
import { isBare } from './comparing.ts';
import { Postings, Shortlist, type Weighted } from './ranking.ts';
import { type Mention, readSentences, type Sentence } from './reading.ts';
import { plain, termsOf } from './terms.ts';
import { bearings, isPair, reach } from './topics.ts';

type Readable = Pick<PolicyDocument, 'content_hash' | 'text'>;

export interface PolicyIndex {
  sentences: Postings<Sentence>;
  /** Its figures, by kind. */
  shelves: Map<string, Postings<Mention>>;
  /** How many sentences have each term, themselves or in their heading or lead-in. */
  uses: Map<string, number>;
  /** The terms of its headings and lead-ins. */
  titles: Set<string>;
  /** The first sentence that gives each link or address. */
  byTarget: Map<string, Sentence>;
  /** The whole text as `plain` gives it, and where each sentence starts in that. */
  plain: string;
  starts: number[];
}

const shelfOf = ({ figure }: Mention): string => (isBare(figure) ? 'bare' : figure.kind);

function buildIndex(text: string): PolicyIndex {
  const sentences = readSentences(text, { from: bodyStart(text), isPolicy: true });
  const index: PolicyIndex = {
    sentences: new Postings(),
    shelves: new Map(),
    uses: new Map(),
    titles: new Set(),
    byTarget: new Map(),
    plain: '',
    starts: [],
  };
  // The sentences of a section or a list share these words.
  const titleTerms = new Map<string, Set<string>>();
  for (const sentence of sentences) {
    const { terms, heading, leadIns, pointers, mentions } = sentence;
    index.sentences.add(
      sentence,
      [...terms].map((term) => [term, 1]),
    );
    const title = `${heading.slice(0, reach)} ${leadIns.join(' ')}`;
    const titled = titleTerms.get(title) ?? termsOf(title);
    titleTerms.set(title, titled);
    for (const term of titled) {
      index.titles.add(term);
      if (!terms.has(term)) index.uses.set(term, (index.uses.get(term) ?? 0) + bearings.heading);
    }
    for (const term of terms) index.uses.set(term, (index.uses.get(term) ?? 0) + 1);
    for (const { target } of pointers) if (!index.byTarget.has(target)) index.byTarget.set(target, sentence);
    for (const mention of mentions) {
      const shelf = index.shelves.get(shelfOf(mention)) ?? new Postings();
      index.shelves.set(shelfOf(mention), shelf);
      shelf.add(
        mention,
        [...mention.topic].map(([term, zone]) => [term, bearings[zone]]),
      );
    }
    index.starts.push(index.plain.length);
    index.plain += sentence.plain.trimEnd();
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

interface Term {
  uses: number;
  /** Rare terms say more: 1 for a term of one sentence. */
  weight: number;
  /** Whether a heading or a lead-in has it. */
  titles: boolean;
}

export class Library {
  readonly indexes: PolicyIndex[];
  /** All but the style document, which says how to write. It supports no figure, and is never cited. */
  readonly #rules: [document: number, index: PolicyIndex][];
  readonly #terms = new Map<string, Term>();
  readonly #size: number;

  constructor(documents: Readable[], style: number | null) {
    this.indexes = documents.map(indexOf);
    this.#rules = [...this.indexes.entries()].filter(([document]) => document !== style);
    this.#size = this.#rules.reduce((sum, [, { sentences }]) => sum + sentences.items.length, 1);
  }

  term(term: string): Term {
    let known = this.#terms.get(term);
    if (!known) {
      const uses = isPair(term)
        ? 0
        : this.#rules.reduce((sum, [, index]) => sum + (index.uses.get(term) ?? 0), 0);
      const rarity = Math.log1p(this.#size / Math.max(1, uses)) / Math.log1p(this.#size);
      known = {
        uses,
        titles: this.#rules.some(([, index]) => index.titles.has(term)),
        weight: isPair(term) ? 0.5 : rarity,
      };
      this.#terms.set(term, known);
    }
    return known;
  }

  /** Calls `visit` with each figure of the rules that could be of its kind, and how much the two have in common. */
  compare(ours: Mention, visit: (theirs: Mention, score: number, document: number) => void): void {
    const query = [...ours.topic].map(
      ([term, zone]): Weighted => [term, bearings[zone] * this.term(term).weight],
    );
    const own = shelfOf(ours);
    for (const [document, { shelves }] of this.#rules) {
      for (const [kind, shelf] of shelves)
        if (kind === own || kind === 'bare' || own === 'bare') shelf.compare(query, document, visit);
    }
  }

  /** The sentence that has most in common with `terms`; the earliest, of equals. */
  closest(terms: Set<string>): (Found & { shared: number }) | undefined {
    const query = [...terms].map((term): Weighted => [term, this.term(term).weight]);
    const best = new Shortlist<Sentence>(1);
    for (const [document, { sentences }] of this.#rules)
      sentences.compare(query, document, (sentence, score) => score && best.offer(sentence, document, score));
    const [top] = best.entries;
    const shared = query.filter(([term]) => top?.item.terms.has(term)).length;
    return top && { document: top.document, sentence: top.item, shared };
  }

  /** The sentences that a quotation runs through. Nothing, if it is in no policy. */
  quoted(words: string): Found[] | undefined {
    for (const [document, { plain: whole, starts, sentences }] of this.indexes.entries()) {
      const at = whole.indexOf(words);
      if (at < 0) continue;
      const inHeading = at > whole.indexOf(' |');
      return sentences.items
        .filter(
          (_, n) =>
            !inHeading && (starts[n] as number) < at + words.length - 1 && (starts[n + 1] ?? Infinity) > at,
        )
        .map((sentence) => ({ document, sentence }));
    }
    return undefined;
  }
}
