// How a sentence presents a figure or a link: as a rule, as the customer's own, or in order to deny it.
// These cues are English.
import type { Span } from '../core/document.ts';
import type { End } from './comparing.ts';
import { termsOf } from './terms.ts';

export interface Frame {
  /** The words on each side, as far as the clause goes. */
  before: string;
  after: string;
  /** All of the sentence that comes before. */
  lead: string;
}

const clauseBreak = /[,;:—]\s|\s(?:but|so|and|although|though)\s/;
const tidy = (text: string): string =>
  text.toLowerCase().replace(/’/g, "'").replace(/[*_]/g, '').replace(/\s+/g, ' ');

export function frameOf(sentence: string, { start, end }: Span): Frame {
  const lead = tidy(sentence.slice(Math.max(0, start - 160), start));
  const after = tidy(sentence.slice(end, end + 60)).split(clauseBreak)[0] as string;
  return { lead, before: lead.split(clauseBreak).at(-1) as string, after };
}

/** A cue is a list of patterns, any of which may match. */
const cue = (template: string, alternatives: string): RegExp =>
  new RegExp(
    template.replace(
      '…',
      `(?:${alternatives
        .trim()
        .split(/\s*,\s*/)
        .join('|')})`,
    ),
  );

const negation = cue(
  String.raw`…\b(?! (?:problem|worr|need to worry|more than|later than|exceed))(?: (?!until|before)[\w'$]+){0,5} ?["“]?$`,
  String.raw`\bnot, \bno, never, cannot, n't, unable to, rather than, instead of`,
);
const comparison = cue(
  String.raw`(?<!\b(?:no|not|if|once|when|for|after)\b[\w' ]{0,30})\b… (?:\w+ )?than (?:the |your )?$`,
  'more, less, longer, shorter, sooner, later, fewer, higher, lower, faster, quicker',
);
const disowning = cue(
  String.raw`^["”]?(?: [\w'-]+){0,5}? (?:no longer|won't|wouldn't|(?:is|are|was|does|do)(?: not|n't) …)`,
  'something, ours?, one of, an?\\b, in\\b, part, correct, right, accurate, quite, available, offered, possible, covered, supported, mentioned, apply, exist, what, the',
);

export const denies = ({ before, after }: Frame): boolean =>
  negation.test(before) || comparison.test(before) || disowning.test(after);

const reported =
  'mention, said, quoted, shared, sent, found, saw, read, heard, gave, provided, told, paid, spent, charged';
const customerDid = cue(
  String.raw`\byou(?:'ve| have| had| were)? (?:only |just |already )?…`,
  `${reported}, wrote, listed, describe, bought, purchased, ordered, booked, waited, been`,
);
const customerDidAfter = cue(
  String.raw`^["”]?(?: [\w-]+){0,2} (?:that |which )?you(?:'ve| have| were)? …`,
  reported,
);
const pointedAt = cue(
  String.raw`\b…(?: \w+)? ?$`,
  "your, those, that(?!'), been, since, it's now, it is now",
);
const elapsed = cue(
  String.raw`^ …\b`,
  'ago, old, late, overdue, since, (?:have|has) (?:passed|gone|elapsed)',
);

/** "You mentioned …", "… ago": said of the customer, and so no promise of ours. */
export const attributes = ({ before, after, lead }: Frame): boolean =>
  customerDid.test(before || lead.slice(-40)) ||
  pointedAt.test(before) ||
  elapsed.test(after) ||
  customerDidAfter.test(after);

const ruleBefore = cue(
  String.raw`\b…\b|'ll\b`,
  String.raw`within, up to, at most, until, entitled, eligible, allow\w*, offer\w*, gives?, grant\w*, guarantee\w*, gets?,
  receive, qualify, refund\w*, credit\w*, compensat\w*, issue, apply, costs?, takes?, fee, charge, window, limit, policy,
  cut-?off, deadline, threshold, maximum, minimum, rule,   you (?:do |still |now )?have, you can, you may, we, will`,
);
const ruleAfter = cue(
  String.raw`^(?: \w+)? …\b`,
  'window, period, limit, guarantee, warranty, policy, fee, discount, off, credit, voucher, certificate, compensation, refund, is (?:correct|right|the)',
);

/** "Within …", "we offer …", "… window": the way that a rule or a promise is put. */
export const promises = ({ before, after, lead }: Frame): boolean =>
  ruleBefore.test(before) ||
  ruleAfter.test(after) ||
  /^(?:yes|yep|correct|exactly|that's right)\b/.test(lead);

const limitBefore = cue(
  String.raw`\b…(?: \w+)? $`,
  String.raw`at least, at most, up to, more than, limit(?:ed)? (?:to|of|is), cap(?:ped)? (?:at|of|is), max\w*, minimum, allow\w*, permit\w*, entitled to`,
);

/** "At least 5 users", "3 times", "2 seats per …": a count that is put as a rule. */
export const statesLimit = ({ before, after }: Frame): boolean =>
  limitBefore.test(before) ||
  /\b(?:after|we (?:send|make|require)|requires?) $/.test(before) ||
  /^ (?:times|attempts|tries|retries)\b|^(?: \w+){1,2} (?:per|must)\b/.test(after);

const countsBack =
  /^'? (?:before (?!\w+ing\b|(?:you|we|it|they|i)\b|(?:\w+ ){1,3}(?:is|are|gets?)\b)|prior|ahead|in advance|notice)/;

/** Whether a period is counted back from something, on from it, or is how long something lasts. */
export function directionOf({ before, after }: Frame): 'back' | 'on' | 'for' | undefined {
  if (countsBack.test(after)) return 'back';
  if (
    /^ (?:after|of|from|following|since)\b/.test(after) ||
    /\b(?:after|within(?: the (?:first|last))?) $/.test(before)
  )
    return 'on';
  return /\b(?:for|lasts?) (?:up to |about |the first |another )?$/.test(before) ? 'for' : undefined;
}

const remainder = cue(
  '^ …',
  'left, remaining, past, over, beyond, late, outside, short, ago, from (?:now|today), in (?:all|total), away, too',
);

/** "Within 10 days of …" states a rule, even where 10 is the customer's figure, or what is left of a rule. */
export const statesWindow = ({ before, after }: Frame): boolean =>
  (/\b(?:within|up to|takes?) $/.test(before) &&
    !remainder.test(after) &&
    !/\b(?:total|that|which|difference)\b/.test(before)) ||
  /^ (?:refund |return )?(?:window|period|limit|policy)\b/.test(after);

const ruleNoun = cue(
  String.raw`\b…\b`,
  'our, policy, rule, limit(?:ed)?, cap(?:ped)?, max(?:imum)?, minimum, cut-?off, deadline, standard, flat, rate, fee, window, period, allowance, threshold',
);
const ofTheirCase = /\b(?:your?|yours|you'\w+|inside|outside|past|beyond|over|under|exceeds?)\b/;

/** "Our fee is …", "… per order", "we keep it for … after": said of everyone, and not of this customer. */
export function generalises({ before, after }: Frame, period: boolean): boolean {
  if (/^(?: \w+)? per\b/.test(after) || /\b(?:capped at|limited to|m\w+imum of) $/.test(before)) return true;
  if (ofTheirCase.test(before)) return false;
  const ourPractice = period && /\bwe\b/.test(before) && !/\bthe $/.test(before) && !ofTheirCase.test(after);
  return (
    ourPractice || ruleNoun.test(before) || /^ (?:is|are) (?:our|the (?:standard|usual|normal))\b/.test(after)
  );
}

/** Whether it is given as the size of something: "a 15% discount". */
export const isCalledSomething = ({ before, after }: Frame): boolean =>
  /\ban? $/.test(before) && termsOf(/^ \w+/.exec(after)?.[0] ?? '').size > 0;

/** The words that say what an amount is for: "per checked bag", "handling fee". */
export function chargedFor({ after }: Frame): Set<string> {
  const [, each, kind] =
    /^(?: [\w-]+)? (?:per|for (?:each|every)) (.*)|^ ((?:\w+ ){1,2})(?:fee|charge|penalty)\b/.exec(after) ??
    [];
  return termsOf(
    (each ?? kind ?? '').split(/\b(?:on|in|for|to|of|that|you|if|when|at|is|as)\b/)[0] as string,
  );
}

export const approximates = ({ before }: Frame): boolean =>
  /\b(?:about|roughly|around|approximately) $/.test(before);

const mostBefore = cue(
  String.raw`\b…(?: \w+)? $`,
  String.raw`up to, within, at most, (?:no|not|n't)(?: \w+)? (?:more|longer|later) than, less than, under, below, as (?:long|many|much) as,
  max\w*, cap\w*, limit\w*`,
);
const mostAfter = cue(
  String.raw`^(?: \w+)? …\b`,
  String.raw`(?:\w+ )*at (?:the )?(?:very )?(?:most|latest|outside|worst|(?:slow|long|high|outer) end), or (?:less|fewer|under), max\w*, limit, tops`,
);
const leastBefore = cue(
  String.raw`\b…(?: \w+)? $`,
  `at least, as (?:little|few|soon|early) as, min(?:imum)?, over, above, (?:more|sooner) than,
  soonest, earliest, fastest, starts?`,
);
const leastAfter = cue(
  String.raw`^(?: \w+)? …`,
  'at (?:the )?(?:least|earl|soonest|quick|fast|short|low|best), or (?:more|over|above)',
);

/** Whether a figure is put as the most, or as the least. */
export function boundOf({ before, after }: Frame): End | undefined {
  if (mostBefore.test(before) || mostAfter.test(after)) return 'high end';
  return leastBefore.test(before) || leastAfter.test(after) ? 'low end' : undefined;
}
