// The four ways in which a figure in an answer can be accounted for, each with the signs for and against it.
import { type Claim, saidBy } from './claims.ts';
import { isBare, matchOf, near, operationOf } from './comparing.ts';
import { isCalledSomething } from './framing.ts';
import type { Ranked } from './ranking.ts';
import { framed, type Mention } from './reading.ts';
import { Signs } from './signs.ts';
import { rivalry, subjectSigns } from './subject-signs.ts';
import { termsOf } from './terms.ts';
import { disowned, displaces, phrasing, putAsRule, tokensOf } from './wording-signs.ts';

export interface Account {
  kind: 'stated' | 'derived' | 'echoed' | 'prose';
  signs: Signs;
  /** The policy figure that it rests on. */
  basis?: Ranked<Mention>;
}

function open(kind: Account['kind'], { ours }: Claim, basis?: Ranked<Mention>): Account {
  const signs = new Signs();
  signs.note(`is ${isBare(ours.figure) ? 'bare' : ours.figure.kind}`);
  return { kind, signs, basis };
}

/** The answer's other figures in the same unit. */
const peersOf = ({ ours, fellows }: Claim): Claim[] =>
  fellows.filter(({ ours: { figure } }) => figure.unit === ours.figure.unit && !matchOf(figure, ours.figure));

/** A policy states it. */
function stated(claim: Claim, basis: Ranked<Mention>): Account {
  const account = open('stated', claim, basis);
  const { signs } = account;
  const { ours, fellows } = claim;
  disowned(signs, claim);
  signs.against('nothing shared', basis.score === 0);
  signs.for('both say no', ours.sentence.denied.size > 0 && basis.item.sentence.denied.size > 0);
  signs.for(
    'other end given',
    matchOf(ours.figure, basis.item.figure) !== 'equal' && saidBy(fellows, basis.item),
  );
  subjectSigns(signs, claim, basis.item);
  return account;
}

const worked =
  /\b(?:left|remain\w*|more|another|short|over|past|away|beyond|late|extra|further|other|rest|next|total|in all|from (?:today|now))\b/i;

/** It is a sum or a difference. */
function derived(claim: Claim, operation: string, basis?: Ranked<Mention>): Account {
  const account = open('derived', claim, basis);
  const { signs } = account;
  const { figure, sentence } = claim.ours;
  signs.note(basis ? operation : `${operation} without a policy`);
  signs.for(
    'put as worked out',
    worked.test(sentence.text.slice(Math.max(0, figure.start - 30), figure.end + 20)),
  );
  signs.against('the customer gave it', claim.echoes.length > 0);
  putAsRule(signs, claim);
  return account;
}

const isGoneBy = (own: Mention): boolean => /^(?: \w+)? (?:ago|back|since|into)/.test(framed(own).after);

function fromPolicy(claim: Claim): Account[] {
  const { ours, fellows, operands, sources } = claim;
  // A policy figure that the sentence itself quotes is the one that it is counting from.
  const quoted = peersOf(claim).filter(
    (it) =>
      it.ours.sentence === ours.sentence &&
      !isBare(it.ours.figure) &&
      it.restated.length &&
      !it.echoes.length,
  );
  const allowed = sources.filter(({ item }) => quoted.length === 0 || saidBy(quoted, item));
  return allowed.flatMap((basis) => {
    const gives = ({ figure }: Mention): string | undefined =>
      operationOf(ours.figure, figure, basis.item.figure);
    const own = operands.find(gives) as Mention;
    // Time that has gone by is taken from what is left, never added to it.
    if (gives(own) === 'sum' && isGoneBy(own) && /^ (?:left|remaining)/.test(framed(ours).after)) return [];
    const account = derived(claim, gives(own) as string, basis);
    const { signs } = account;
    if (isGoneBy(own)) signs.note(`${gives(own)} with time gone by`);
    signs.for('the policy figure is given', saidBy(fellows, basis.item));
    signs.for("the customer's figure is given", saidBy(fellows, own));
    signs.for('words shared', Math.log1p(basis.score));
    rivalry(signs, claim, basis.item);
    return account;
  });
}

/** From two of the customer's figures, or as the total of a bill that includes one. */
function fromCustomer(claim: Claim): Account[] {
  const { figure, sentence } = claim.ours;
  const { operands } = claim;
  const parts = peersOf(claim).filter(
    ({ ours }) => ours.sentence.start + ours.figure.start < sentence.start + figure.start,
  );
  const total = parts.reduce((sum, { ours }) => sum + ours.figure.low, 0);
  if (parts.length > 2 && parts.some(({ echoes }) => echoes.length) && near(total, figure.low))
    return [derived(claim, 'total')];
  const [operation] = operands.flatMap((a, index) =>
    operands.slice(index + 1).flatMap((b) => operationOf(figure, a.figure, b.figure) ?? []),
  );
  return operation ? [derived(claim, operation)] : [];
}

const agreement =
  /^\W*(?:yes|yep|yeah|confirmed|absolutely|correct|right|exactly|that's (?:right|correct)|same|you're right|you heard|indeed|it is|it does)\b/i;
const refusal =
  /^\W*(?:no|not|nope|neither|sorry|unfortunately|i'm afraid|actually|there's no|there is no)\b/i;

/** The customer gave it, and it stays theirs. */
function echoed(claim: Claim, own: Mention): Account {
  const account = open('echoed', claim);
  const { signs } = account;
  const { ours, answer } = claim;
  const opening = answer[0]?.text.slice(0, 30).replace(/’/g, "'") ?? '';
  signs.note(`opens with ${tokensOf(opening)[0]}`);
  signs.against('opens by agreeing', agreement.test(opening));
  signs.against(
    'likened',
    /\b(?:the same|same here|as well|likewise|too[.,!]|ours)/i.test(ours.sentence.text.slice(0, 300)),
  );
  signs.for('opens by refusing', refusal.test(opening));
  signs.for('negated', /\b(?:no|not|never|neither|nor|nothing|none|any)\b|n't/.test(framed(ours).before));
  const peers = peersOf(claim);
  signs.for(
    'set against another figure',
    peers.some(({ echoes }) => echoes.length === 0),
  );
  signs.for(
    'compared in its sentence',
    peers.some((peer) => peer.ours.sentence === ours.sentence),
  );
  const [name, theirName] = [ours, own].map(
    (it) => [...termsOf(/\w+ $/.exec(framed(it).before)?.[0] ?? '')][0],
  );
  signs.for('part of the same name', ours.figure.kind === 'count' && !!name && name === theirName);
  putAsRule(signs, claim);
  phrasing(signs, 'question', own);
  displaces(signs, claim);
  return account;
}

/** Only a count can be a mere manner of speaking ("two options"), or a period as in "your first month". */
function mayBeProse({ ours }: Claim): boolean {
  const { figure, written, sentence } = ours;
  const { before } = framed(ours);
  if (figure.kind === 'period')
    return (
      /^(?:an?|first|one)\b/i.test(written) &&
      (/\b(?:in|your|their) $/.test(before) || /calendar/.test(written))
    );
  const lead = sentence.text.slice(Math.max(0, figure.start - 10), figure.start);
  const isValue = isBare(figure) && /(?:[:|]|\bwithin|\bup to)[\s*_]*$/i.test(lead);
  return (
    figure.kind === 'count' && !isValue && ours.rate.units.length === 0 && !/^(?:once|twice)$/i.test(written)
  );
}

/** It is no claim at all. */
function prose(claim: Claim): Account {
  const account = open('prose', claim);
  const { signs } = account;
  const { library, question, ours } = claim;
  const { low, nouns = [] } = ours.figure;
  signs.note(`at most ${[1, 2, 3, 10, 999].find((most) => low <= most) ?? 'anything'}`);
  signs.for('in words', !/\d/.test(ours.written));
  signs.against(
    'counts what a policy names',
    nouns.some((noun) => library.term(noun).uses),
  );
  signs.against(
    'counts what was asked about',
    nouns.some((noun) => question.some(({ terms }) => terms.has(noun))),
  );
  signs.against('a number was asked for', claim.wantsNumber);
  putAsRule(signs, claim);
  displaces(signs, claim);
  return account;
}

export const accountsOf = (claim: Claim): Account[] => [
  // "A 15% discount" cannot rest on a 15% with which it has no word in common.
  ...claim.restated
    .filter(({ score }) => score > 0 || !isCalledSomething(framed(claim.ours)))
    .map((basis) => stated(claim, basis)),
  ...fromPolicy(claim),
  ...fromCustomer(claim),
  ...claim.echoes.slice(0, 2).map((own) => echoed(claim, own)),
  ...(mayBeProse(claim) ? [prose(claim)] : []),
];
