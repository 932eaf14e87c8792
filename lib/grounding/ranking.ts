// Finds the few of a policy's sentences or figures that have most in common with some words.
export type Weighted = [term: string, weight: number];

// Kept between comparisons: allocating it costs more than filling it.
let scores = new Float64Array(1024);

export class Postings<Item> {
  readonly items: Item[] = [];
  /** For each term, the position of each item that has it, followed by how strongly. */
  readonly #byTerm = new Map<string, number[]>();

  add(item: Item, terms: Weighted[]): void {
    for (const [term, strength] of terms) {
      const list = this.#byTerm.get(term);
      if (list) list.push(this.items.length, strength);
      else this.#byTerm.set(term, [this.items.length, strength]);
    }
    this.items.push(item);
  }

  /** Calls `visit` with each item, and how much it has in common with `query`. */
  compare(
    query: Weighted[],
    document: number,
    visit: (item: Item, score: number, document: number) => void,
  ): void {
    if (scores.length < this.items.length) scores = new Float64Array(2 * this.items.length);
    scores.fill(0, 0, this.items.length);
    for (const [term, weight] of query) {
      const list = this.#byTerm.get(term);
      if (!list) continue;
      for (let at = 0; at < list.length; at += 2) {
        const position = list[at] as number;
        scores[position] = (scores[position] as number) + weight * (list[at + 1] as number);
      }
    }
    for (let position = 0; position < this.items.length; position++)
      visit(this.items[position] as Item, scores[position] as number, document);
  }
}

export interface Ranked<Item> {
  item: Item;
  /** The position of the document that holds it. */
  document: number;
  score: number;
}

/** The best `size` that are offered to it, best first; the earliest, of equals. */
export class Shortlist<Item> {
  readonly entries: Ranked<Item>[] = [];
  readonly #size: number;

  constructor(size: number) {
    this.#size = size;
  }

  wants(score: number): boolean {
    return this.entries.length < this.#size || score > (this.entries[this.#size - 1] as Ranked<Item>).score;
  }

  offer(item: Item, document: number, score: number): void {
    if (!this.wants(score)) return;
    const at = this.entries.findLastIndex((entry) => entry.score >= score) + 1;
    this.entries.splice(at, 0, { item, document, score });
    if (this.entries.length > this.#size) this.entries.pop();
  }
}
