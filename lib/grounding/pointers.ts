// Finds what sends a customer somewhere: links, and email, phone and postal addresses.
import type { Span } from '../core/document.ts';
import { plain } from './terms.ts';

export interface Pointer extends Span {
  kind: 'link' | 'address';
  /** Equal for two spellings of one destination. */
  target: string;
}

const host = '(?:[a-z0-9-]{1,63}\\.){1,8}';
const bareEndings =
  'com|org|net|io|co|app|dev|info|biz|shop|store|help|support|gov|edu|ly|ai|eu|uk|de|fr|example|test';
const urlCharacter = '[^\\s<>"“”()\\[\\]`]';
const street =
  'Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Lane|Ln|Drive|Dr|Way|Court|Ct|Place|Square|Parkway';

const patterns: [Pointer['kind'], RegExp, (text: string) => string][] = [
  ['address', new RegExp(`(?<![\\w.+-])(?:mailto:)?[\\w.+-]{1,64}@${host}[a-z]{2,24}`, 'gi'), emailTarget],
  ['link', new RegExp(`(?<![\\w.+-])[a-z][a-z+]{1,15}://${urlCharacter}+`, 'gi'), linkTarget],
  ['link', /(?<=\]\()[^()\n]{1,2000}(?=\))/g, linkTarget],
  [
    'link',
    new RegExp(
      `(?<![\\w.-])(?:www\\.${host}[a-z]{2,24}|${host}(?:${bareEndings})\\b|${host}[a-z]{2,24}(?=/))(?:/${urlCharacter}*)?`,
      'g',
    ),
    linkTarget,
  ],
  [
    'address',
    /(?<![\w#-])(?:\+\d[\d ().-]{6,18}\d|(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}|1-8\d\d-[A-Z\d-]{7,12}|0\d{2,4} \d{3,4} ?\d{3,4})(?![\w-])/g,
    (text) => `tel:${text.replace(/\W/g, '').slice(-10)}`,
  ],
  [
    'address',
    new RegExp(
      `\\b\\d{1,6}[A-Za-z]? (?:[A-Z][\\w.]{0,30} ){1,4}(?:${street})\\b|\\bP\\.? ?O\\.? Box \\d+`,
      'g',
    ),
    plain,
  ],
];

function emailTarget(text: string): string {
  return text.toLowerCase().replace(/^mailto:/, '');
}

/** Scheme, `www.` and a last slash do not change where a link leads. A path's case may. */
function linkTarget(text: string): string {
  return text
    .replace(/^(?:https?:\/\/)?(?:www\.)?/i, '')
    .replace(/^[^/]*/, (name) => name.toLowerCase())
    .replace(/\/$/, '');
}

/** Also returns the text with each pointer blanked out, so that its digits are not read as figures. */
export function pointersIn(text: string): { pointers: Pointer[]; rest: string } {
  const pointers: Pointer[] = [];
  let rest = text;
  for (const [kind, pattern, targetOf] of patterns) {
    rest = rest.replace(pattern, (match: string, start: number) => {
      const found = match.replace(/[.,;:!?*_'’]{1,6}$/, '');
      if (found.trim()) pointers.push({ kind, start, end: start + found.length, target: targetOf(found) });
      return ' '.repeat(found.length) + match.slice(found.length);
    });
  }
  return { pointers, rest };
}
