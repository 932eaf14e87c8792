// Whether a figure in an answer is about the same thing as a figure in a policy.
import { affinity, type Claim, saidBy } from './claims.ts';
import { isBare, matchOf, sameThings } from './comparing.ts';
import { boundOf, chargedFor, directionOf } from './framing.ts';
import { exceptionOf } from './implications.ts';
import { framed, type Mention } from './reading.ts';
import type { Signs } from './signs.ts';
import { bearingOf, bearings, isPair } from './topics.ts';

/** How much of what the answer and the question say is in the passage. */
function ourWords(signs: Signs, { library, ours }: Claim, theirs: Mention): void {
  const { nearby } = theirs.sentence;
  let telling = false;
  let [all, shared] = [0, 0];
  for (const [term, zone] of ours.topic) {
    if (zone === 'rival' || isPair(term)) continue;
    const { uses, weight, titles } = library.term(term);
    const bearing = bearingOf(theirs.topic, term);
    const part = bearings[zone] >= bearings.label ? 'clause' : zone === 'question' ? zone : 'rest';
    signs.for(`${part} shared`, (weight * bearing) / 2);
    if (part === 'rest') continue;
    if (bearing < bearings.rival) signs.note(`${part} adds ${term}`, part === 'clause' ? 0.7 : 0.4);
    if (part === 'clause') [all, shared] = [all + 1, shared + bearing];
    telling ||= uses > 0 && part === 'clause';
    if (!uses || bearing >= bearings.heading) continue;
    if (theirs.topic.get(term) === 'rival') signs.against(`${part} fits the figure beside it`, weight / 2);
    else if (nearby.some(({ terms }) => terms.has(term)))
      signs.for(`${part} fits a sentence nearby`, weight / 2);
    else signs.against(`${part} fits another passage`, weight / 2);
    if (titles) signs.against(`${part} names another section or case`, weight);
    if (!ours.sentence.denied.has(term) && nearby.some(({ denied }) => denied.has(term)))
      signs.against(`${part} is ruled out nearby`, weight);
  }
  signs.for('clause names no subject', !telling);
  signs.for('clause covered', all && (shared / all) ** 2);
}

/** How much of what the passage is about is in the answer or the question. */
function theirWords(signs: Signs, { library, ours }: Claim, theirs: Mention): void {
  for (const part of ['clause', 'label', 'sentence', 'heading']) {
    let [all, said] = [0, 0];
    for (const [term, zone] of theirs.topic) {
      if (zone !== part || isPair(term)) continue;
      all += library.term(term).weight;
      if (ours.topic.has(term)) said += library.term(term).weight;
    }
    signs.for(`their ${part} said`, all && said / all);
    signs.against(`their ${part} unsaid`, all > 0 && said === 0);
  }
  const [first = '', second = ''] = theirs.sentence.terms;
  for (const term of [first, second]) signs.for('their subject said', ours.topic.has(term) && 0.5);

  const exception = [...exceptionOf(theirs.sentence.text, theirs.figure)];
  const named = exception.filter((term) => bearingOf(ours.topic, term) >= bearings.label).length;
  const contrasted = /\b(?:other\w*|not|unless|except|than|apart)\b|n['’]t\b/i.test(ours.sentence.text);
  signs.against('names their exception', named > 0 && named >= Math.min(2, exception.length) && !contrasted);
}

/** Sets the passage against the rival that the answer's words favour most, on the words that tell the two apart. */
function contest(signs: Signs, name: string, claim: Claim, theirs: Mention, rivals: Mention[]): void {
  const [top] = rivals
    .map(({ topic }) => ({
      topic,
      pro: affinity(claim, theirs.topic, topic),
      con: affinity(claim, topic, theirs.topic),
    }))
    .sort((a, b) => b.con - b.pro - (a.con - a.pro));
  if (!top) return;
  const { topic, pro, con } = top;
  signs.for(`words against ${name}`, Math.log1p(pro));
  signs.against(`behind ${name}`, Math.max(0, Math.tanh(con - pro)));
  signs.against(`outdone by ${name}`, con > 0.15 && pro < 0.05);
  signs.against(`clause fits ${name}`, Math.tanh(affinity(claim, topic, theirs.topic, bearings.label)));
}

/** How much better two of the answer's figures would fit in each other's place. */
function swapped(claim: Claim, theirs: Mention, fellow: Claim, rivals: Mention[]): number {
  const its = rivals.find((rival) => saidBy([fellow], rival));
  if (!its) return 0;
  const gain = (of: Claim, from: Mention, to: Mention): number =>
    affinity(of, to.topic) - affinity(of, from.topic);
  return Math.min(gain(claim, theirs, its), gain(fellow, its, theirs));
}

/** Whether another policy figure fits the answer's words better. */
export function rivalry(signs: Signs, claim: Claim, theirs: Mention): void {
  const all = claim.rivals.map(({ item }) => item).filter(({ figure }) => !matchOf(figure, theirs.figure));
  const said = all.filter((rival) => !rival.implied && saidBy(claim.fellows, rival));
  const unsaid = all.filter((rival) => !rival.implied && !said.includes(rival));
  const apart = all.filter(({ sentence }) => sentence !== theirs.sentence);
  contest(signs, 'a rival', claim, theirs, unsaid);
  contest(signs, 'a rival also given', claim, theirs, said);
  contest(
    signs,
    'an implied rival',
    claim,
    theirs,
    apart.filter(({ implied }) => implied),
  );
  signs.against(
    'swapped',
    Math.tanh(3 * Math.max(0, ...claim.fellows.map((it) => swapped(claim, theirs, it, said)))),
  );

  const siblings = unsaid.filter(({ sentence }) => sentence.heading === theirs.sentence.heading);
  const names = (a: Mention, b: Mention): boolean =>
    [...a.topic].some(
      ([term, zone]) =>
        zone === 'label' &&
        bearingOf(b.topic, term) < bearings.heading &&
        bearingOf(claim.ours.topic, term) >= bearings.question,
    );
  signs.against(
    'names a sibling instead',
    siblings.some((it) => names(it, theirs) && !affinity(claim, theirs.topic, it.topic, bearings.question)),
  );

  // In a list, "other" takes every case that the answer does not name.
  const list = theirs.sentence.leadIns.join();
  const rest = apart.find(
    ({ sentence }) => list && sentence.leadIns.join() === list && /\bothers?\b/i.test(sentence.text),
  );
  signs.against('left to "other"', !!rest && !affinity(claim, theirs.topic, rest.topic));
}

/** Whether the two are counted in the same way: of what, per what, and in which direction. */
function form(signs: Signs, { ours }: Claim, theirs: Mention): void {
  const foreign = (terms: string[] = []): boolean =>
    terms.length > 0 && !terms.some((term) => theirs.topic.has(term));
  signs.against('charged for another thing', foreign([...chargedFor(framed(ours))]));
  signs.for('counts the same thing', sameThings(ours.figure, theirs.figure));
  signs.against('per another thing', foreign(ours.rate.things));
  signs.against('counts another thing', !isBare(theirs.figure) && foreign(ours.figure.nouns));
  signs.against(
    'rate added',
    ours.rate.units.length > 0 && theirs.rate.units.length + theirs.rate.leading.length === 0,
  );

  const [way, theirWay] = [ours, theirs].map(
    (it) => ours.figure.kind === 'period' && directionOf(framed(it)),
  );
  signs.against('counted another way', !!way && !!theirWay && way !== theirWay);
  const [bound, theirBound] = [ours, theirs].map((it) => boundOf(framed(it)));
  signs.for('same bound', !!bound && bound === theirBound);
  if (bound && bound !== theirBound) signs.against(theirBound ? 'opposite bound' : 'bound added');

  signs.against('unit borrowed', ours.figure.kind !== theirs.figure.kind);
  signs.against('theirs is implied', theirs.implied);
  signs.for('both ends match', ours.figure.low !== ours.figure.high);
}

export function subjectSigns(signs: Signs, claim: Claim, theirs: Mention): void {
  ourWords(signs, claim, theirs);
  theirWords(signs, claim, theirs);
  rivalry(signs, claim, theirs);
  form(signs, claim, theirs);
  const beside = theirs.sentence.nearby.flatMap(({ mentions }) => mentions.slice(0, 10));
  signs.for(
    'a figure nearby is given too',
    beside.some((it) => !it.implied && !matchOf(it.figure, theirs.figure) && saidBy(claim.fellows, it)),
  );
}
