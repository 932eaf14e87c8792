// Whether a figure that no policy states is put as a rule of ours.
import { affinity, type Claim, saidBy } from './claims.ts';
import { sameThings } from './comparing.ts';
import { attributes, boundOf, denies, generalises, promises, statesLimit, statesWindow } from './framing.ts';
import { framed, type Mention } from './reading.ts';
import type { Signs } from './signs.ts';
import { stemOf } from './terms.ts';
import { bearings } from './topics.ts';

export const tokensOf = (text: string): string[] =>
  text
    .toLowerCase()
    .replace(/[$€£]?\d[\d,.:]*%?/g, '#')
    .match(/[\p{L}#']+|\?/gu) ?? [];

/** Notes the words on each side of a figure, which stands as "_" in their names. */
export function phrasing(signs: Signs, speaker: 'answer' | 'question', mention: Mention): void {
  const [before, after] = [tokensOf(framed(mention).before), tokensOf(framed(mention).after)];
  for (const length of [1, 2]) {
    signs.note(`${speaker}: ${before.slice(-length).join(' ')} _`);
    signs.note(`${speaker}: _ ${after.slice(0, length).join(' ')}`);
  }
  for (const word of before.slice(-7)) signs.note(`${speaker}: ${stemOf(word)} … _`, 0.6);
  for (const word of after.slice(0, 6)) signs.note(`${speaker}: _ … ${stemOf(word)}`, 0.6);
}

export function disowned(signs: Signs, { ours }: Claim): void {
  signs.for('denied', denies(framed(ours)));
  signs.for('said of the customer', attributes(framed(ours)));
}

export function putAsRule(signs: Signs, claim: Claim): void {
  const { ours } = claim;
  const frame = framed(ours);
  disowned(signs, claim);
  signs.against('promised', promises(frame));
  signs.against('put as a limit', statesLimit(frame));
  signs.against('put as a window', statesWindow(frame));
  signs.against('said of everyone', generalises(frame, ours.figure.kind === 'period'));
  signs.against('put as a rate', ours.rate.units.length + ours.rate.things.length > 0);
  signs.against('put as a bound', !!boundOf(frame));
  phrasing(signs, 'answer', ours);
}

/** Whether it stands where the policies have a figure of their own, which the answer does not give. */
export function displaces(signs: Signs, claim: Claim): void {
  const { figure } = claim.ours;
  const stated = claim.rivals.filter(({ item }) => !item.implied);
  const missing = stated.filter(({ item }) => !saidBy([claim, ...claim.fellows], item));
  const [top] = missing;
  const inClause = missing.map(({ item }) => affinity(claim, item.topic, undefined, bearings.label));
  signs.for('the fitting figure is given', stated[0] !== top);
  signs.against('words fit a figure', Math.log1p(claim.rivals[0]?.score ?? 0));
  signs.against('words fit a missing figure', Math.log1p(top?.score ?? 0));
  signs.against('clause fits a missing figure', Math.log1p(Math.max(0, ...inClause)));
  signs.against('unit of a missing figure', top?.item.figure.unit === figure.unit);
  signs.against(
    'counts what a policy counts',
    missing.some(({ item }) => sameThings(figure, item.figure)),
  );
}
