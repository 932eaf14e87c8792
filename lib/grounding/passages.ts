// Cuts a text into sentences and list items: the units that are cited and compared.
import type { Span } from '../core/document.ts';

export interface Passage extends Span {
  text: string;
  heading: string;
  /** For a list item, the lines that introduce it, outermost first. */
  leadIns: string[];
  /** Passages of one paragraph or list item share this number. */
  block: number;
}

const headingLine = /^ {0,3}#{1,6}\s/;
const itemMarker = /^\s*(?:[-*+•]|\d{1,3}[.)])\s+/;
const sentenceEnd = /[.!?]["'”’)*_]{0,4}(?=\s+[^\p{Ll}\s])|[。！？]/gu;
const abbreviation = /\b(?:e\.g|i\.e|etc|vs|Mrs?|Ms|Dr|St|No|Inc|approx|[A-Z])$/;

interface Block extends Span {
  heading: string;
  leadIns: string[];
}

/** Lines wrapped by hand are joined, so that a file reads the same however it was saved. */
function blocksOf(text: string, from: number): Block[] {
  const blocks: Block[] = [];
  let heading = '';
  let parents: { indent: number; block: Block }[] = [];
  let open: Block | undefined;
  for (const match of text.slice(from).matchAll(/([^\r\n]*)(?:\r\n|\r|\n|$)/g)) {
    const line = match[1] as string;
    const start = from + match.index;
    const end = start + line.trimEnd().length;
    const marker = itemMarker.exec(line)?.[0];
    const row = line.trimStart().startsWith('|');
    if (headingLine.test(line)) {
      heading = line.replace(/^[\s#]+/, '').trim();
      parents = [];
      open = undefined;
    } else if (!/[\p{L}\p{N}]/u.test(line)) {
      open = undefined;
    } else if (open && !marker && !row) {
      open.end = end;
    } else {
      const margin = line.length - line.trimStart().length;
      // A table's first row introduces the rest, as a paragraph does a list.
      const firstRow = row && text[parents[0]?.block.start ?? -1] !== '|';
      const indent = (marker || row) && !firstRow ? margin : -1;
      parents = parents.filter((parent) => parent.indent < indent).slice(0, 5);
      const leadIns = parents.flatMap(({ block }) => {
        const lead = text.slice(Math.max(block.start, block.end - 300), block.end);
        return /[:|][*_]*$/.test(lead) || block !== parents[0]?.block
          ? (lead.split(/[.!?]\s/).at(-1) as string)
          : [];
      });
      open = { start: start + (marker?.length ?? margin), end, heading, leadIns };
      blocks.push(open);
      parents.push({ indent, block: open });
    }
  }
  return blocks;
}

export function passagesOf(text: string, from = 0): Passage[] {
  return blocksOf(text, from).flatMap(({ start, end, heading, leadIns }, block) => {
    const body = text.slice(start, end);
    const cuts = [...body.matchAll(sentenceEnd)]
      .filter(({ index }) => !abbreviation.test(body.slice(Math.max(0, index - 7), index)))
      .map((match) => match.index + match[0].length);
    return [0, ...cuts].flatMap((cut, position) => {
      const piece = body.slice(cut, cuts[position]);
      const sentence = piece.trim();
      const at = start + cut + piece.length - piece.trimStart().length;
      return sentence
        ? { start: at, end: at + sentence.length, text: sentence, heading, leadIns, block }
        : [];
    });
  });
}
