// How a sentence presents a figure or a link: as our rule, as the customer's own, or in order to deny it.
import type { Span } from '../core/document.ts';

export interface Frame {
  before: string;
  after: string;
}

/** The words on each side of a span, as far as its clause goes. */
export function frameOf(sentence: string, { start, end }: Span): Frame {
  const tidy = (text: string): string =>
    text.toLowerCase().replace(/’/g, "'").replace(/[*_]/g, '').replace(/\s+/g, ' ');
  const clause = /[,;:—]\s|\s(?:but|so|and|although|though)\s/;
  return {
    before: tidy(sentence.slice(Math.max(0, start - 90), start))
      .split(clause)
      .at(-1) as string,
    after: tidy(sentence.slice(end, end + 60)).split(clause)[0] as string,
  };
}

export const denies = ({ before, after }: Frame): boolean =>
  /(?:\b(?:not|no|never|cannot|unable to|rather than|instead of)|n't)\b(?! (?:problem|worr|need|more than|later than|longer than|exceed))(?: [\w'$]+){0,5} ?["“]?$/.test(
    before,
  ) ||
  /^["”]?(?: [\w'-]+){0,4}? (?:is|are|was|does|do)(?: not|n't) (?:something|ours?|one of|an? |in |part|correct|right|accurate|available|offered|possible|covered|supported|mentioned|apply|exist|what)/.test(
    after,
  );

/** "You mentioned …", "… ago": said of the customer, and so no promise of ours. */
export const attributes = ({ before, after }: Frame): boolean =>
  /\byou(?:'ve| have| had| were)? (?:only |just |already )?(?:mention|said|say|wrote|asked|quoted|shared|sent|found|saw|read|told|gave|provided|listed|describe|paid|spent|bought|purchased|ordered|booked|waited|been|cancell?ed|charged)/.test(
    before,
  ) ||
  /\b(?:your|been|since|it's now|it is now)(?: \w+)? ?$/.test(before) ||
  /^ (?:ago|old|late|overdue|since|back|(?:have|has) (?:passed|gone|elapsed))\b/.test(after) ||
  /^["”]?(?: [\w-]+){0,2} (?:that |which )?you(?:'ve| have| were)? (?:mention|said|quoted|shared|sent|found|saw|gave|provided|paid|spent|asked|charged)/.test(
    after,
  );

/** "Within …", "we offer …", "… window": the way that a rule or a promise is put. */
export const promises = ({ before, after }: Frame): boolean =>
  /\b(?:within|up to|at most|until|entitled|eligible|allow\w*|offer\w*|give|gives|grant\w*|guarantee\w*|get|gets|receive|qualify|refund\w*|credit\w*|compensat\w*|issue|apply|costs?|takes?|fee|charge|window|limit|policy|you (?:do |still |now )?have|you can|you may|we|will|is correct|right|yes)\b|'ll\b/.test(
    before,
  ) ||
  /^(?: \w+)? (?:window|period|limit|guarantee|warranty|policy|fee|discount|off|credit|voucher|certificate|compensation|refund|is (?:correct|right|the))\b/.test(
    after,
  );

/** "Within 10 days of …" states a rule, even where 10 happens to be what is left of one. */
export const statesWindow = ({ before, after }: Frame): boolean =>
  (/\b(?:within|up to|after|is|takes?) $/.test(before) &&
    !/^ (?:left|remaining|past|over|beyond|late|outside|short|from (?:now|today)|in (?:all|total)|away|too)/.test(
      after,
    ) &&
    !/\b(?:total|that|which|difference)\b/.test(before)) ||
  /^ (?:refund |return )?(?:window|period|limit|policy)\b/.test(after);
