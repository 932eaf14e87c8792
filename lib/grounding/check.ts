// The grounding check: what in the policies supports an answer, and what in the answer nothing supports.
// It compares figures, links, addresses and quotations. It does not understand meaning.
import { type PolicyDocument, type Span, toByteSpan } from '../core/document.ts';
import { limits } from '../core/limits.ts';
import type { Citation, HoldCode, HoldReason } from '../shapes/facts.ts';
import { type Claim, claimsOf, type Exchange } from './claims.ts';
import { endsIn, isBare } from './comparing.ts';
import { attributes, denies, frameOf } from './framing.ts';
import { judgeFigure, type Verdict, type Weights } from './judge-figure.ts';
import { type Found, Library } from './library.ts';
import type { Pointer } from './pointers.ts';
import { readSentences, type Sentence } from './reading.ts';
import { plain } from './terms.ts';

export interface Grounding {
  citations: Citation[];
  holdReasons: HoldReason[];
  /** The text of each cited passage. */
  passages: string[];
  /** Each figure stated, as written, under a key that is the same for every way of writing it. */
  figures: Map<string, string>;
}

export interface Subject {
  question: string;
  text: string;
  documents: PolicyDocument[];
  style: number | null;
}

function judgePointer(
  library: Library,
  { documents }: Subject,
  sentence: Sentence,
  pointer: Pointer,
  asked: Sentence[],
): Verdict {
  if (documents.some(({ uri }) => uri === pointer.target)) return {};
  for (const [document, { byTarget }] of library.indexes.entries()) {
    const found = byTarget.get(pointer.target);
    // A mere name, such as "hey.com", is in too many sentences to point at one.
    const specific = pointer.kind === 'address' || pointer.target.includes('/');
    if (found) return specific ? { support: { document, sentence: found } } : {};
  }
  const source = asked.find(({ pointers }) => pointers.some(({ target }) => target === pointer.target));
  if (!source) return { hold: pointer.kind === 'link' ? 'unsupported_link' : 'unsupported_address' };
  const frame = frameOf(sentence.text, pointer);
  const theirs =
    pointer.kind === 'address' && /\bmy\b|\bme\b/i.test(source.text) && !/\b(?:us|our)\b/.test(frame.before);
  return theirs || attributes(frame) || denies(frame) ? {} : { hold: 'customer_claim' };
}

/** Two words in quotes are a label or an irony. Three are a quotation. */
function judgeQuotation(library: Library, { question, text }: Subject, span: Span): Found[] | HoldCode {
  const parts = text
    .slice(span.start, span.end)
    .split(/\.{3}|…|\[[^\]]{0,80}\](?!\()/)
    .map(plain);
  if (parts.join('').trim().split(/ +/).length < 3) return [];
  const found = parts.filter((part) => part.trim()).map((part) => library.quoted(part));
  if (found.every((sentences) => sentences !== undefined)) return found.flat();
  const frame = frameOf(text, { start: span.start - 1, end: span.end + 1 });
  if (parts.every((part) => plain(question).includes(part))) {
    const lead = text.slice(Math.max(0, span.start - 60), span.start);
    return /\b(?:policy|terms|we)\b/i.test(lead) && !denies(frame) && !attributes(frame)
      ? 'customer_claim'
      : [];
  }
  // Words that the customer is asked to send are not put forward as policy.
  return /\b(?:reply|respond|type|write|subject|answer)\b[^.]{0,30}$/.test(frame.before)
    ? []
    : 'unsupported_quotation';
}

/** A sentence with nothing to check rests on a passage if it says much the same, in much the same words. */
function paraphrased(library: Library, { terms }: Sentence): Found | undefined {
  const closest = library.closest(terms);
  if (!closest || closest.shared < 2) return undefined;
  const ofOurs = closest.shared / terms.size;
  const ofTheirs = closest.shared / closest.sentence.terms.size;
  return (closest.shared >= 3 ? Math.max(ofOurs, ofTheirs) >= 0.5 : Math.min(ofOurs, ofTheirs) >= 0.4)
    ? closest
    : undefined;
}

export const readExchange = ({ question, text, documents, style }: Subject): Exchange => ({
  library: new Library(documents, style),
  question: readSentences(question),
  // A line of the answer that starts with "#" is still said to the customer, so it is read as a sentence.
  answer: readSentences(text.replace(/^ {0,3}#{1,6}/gm, (marks) => ' '.repeat(marks.length))),
});

/** The same for every way of writing a figure. "3 more" takes its unit from the policy. */
function keyOf({ ours: { figure }, restated, sources }: Claim): string {
  const basis = (restated[0] ?? sources[0])?.item.figure;
  const model = basis && !isBare(basis) && endsIn(figure, basis) ? basis : figure;
  return `${endsIn(figure, model)?.join('-')} ${model.unit}`;
}

export function checkGrounding(subject: Subject, weights?: Weights): Grounding {
  const { text, documents, style } = subject;
  const exchange = readExchange(subject);
  const { library } = exchange;
  const claims = new Map(claimsOf(exchange).map((claim) => [claim.ours, claim]));
  const cited = new Map<Sentence, number>();
  const holdReasons: HoldReason[] = [];
  const figures = new Map<string, string>();
  const cite = (found: Found | undefined): void => {
    if (found && found.document !== style) cited.set(found.sentence, found.document);
  };
  const hold = (code: HoldCode, start: number, end: number): void => {
    holdReasons.push({
      code,
      text: text.slice(start, Math.min(end, start + 200)).toWellFormed(),
      start,
      end,
    });
  };

  for (const sentence of exchange.answer) {
    const verdicts: [Span, Verdict][] = sentence.pointers.map((pointer) => [
      pointer,
      judgePointer(library, subject, sentence, pointer, exchange.question),
    ]);
    for (const mention of sentence.mentions) {
      const claim = claims.get(mention);
      const verdict: Verdict = claim ? judgeFigure(claim, weights) : { hold: 'unsupported_figure' };
      verdicts.push([mention.figure, verdict]);
      if (claim && !('isProse' in verdict)) figures.set(keyOf(claim), mention.written);
    }
    for (const [span, verdict] of verdicts) {
      if ('hold' in verdict) hold(verdict.hold, sentence.start + span.start, sentence.start + span.end);
      else cite(verdict.support);
    }
    if (verdicts.every(([, verdict]) => !('hold' in verdict) && !verdict.support))
      cite(paraphrased(library, sentence));
  }

  for (const match of text.matchAll(/(?<!\d)["“]([^"“”]+)["”]/g)) {
    const span = { start: match.index + 1, end: match.index + match[0].length - 1 };
    const verdict = judgeQuotation(library, subject, span);
    if (typeof verdict === 'string') hold(verdict, span.start, span.end);
    else verdict.forEach(cite);
  }

  const kept = [...cited].slice(0, limits.citations);
  return {
    citations: kept.map(([sentence, position]) => {
      const document = documents[position] as PolicyDocument;
      return { uri: document.uri, content_hash: document.content_hash, ...toByteSpan(document, sentence) };
    }),
    holdReasons: holdReasons.sort((a, b) => a.start - b.start).slice(0, limits.holdReasons),
    passages: kept.map(([{ start, end }, position]) =>
      (documents[position] as PolicyDocument).text.slice(start, end),
    ),
    figures,
  };
}
