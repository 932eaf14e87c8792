// The words that say what a piece of text is about.
import { stemmer } from 'stemmer';

const stopWords = new Set(
  `a about above according after again all already also always am an and any are as at be because been before
  being below both but by can cannot could d did didn do does doesn don during each either else even every for
  from get gets got had has have haven hello her here hi his how however i if in into is isn it its just know let
  like ll m may me might more most much must my need needs no not now of off on once one only or other our out
  over own per please policies policy re s same she should since so some sorry still such t take takes than thank
  thanks that the their them then there these they this those through to too under unfortunately until up us
  usually ve very via want was we were what when where whether which while who why will with within without won
  would yes yet you your yours`.split(/\s+/),
);

export const isStopWord = (word: string): boolean => stopWords.has(word);

// Only what support replies commonly swap for a policy's own word.
const synonyms = new Map(
  [
    'refund reimburse reimbursement repay repaid',
    'ship dispatch shipment postage',
    'deliver delivery',
    'arrive arrival reach',
    'bag baggage luggage suitcase',
    'delete deletion erase wipe purge',
    'cancel cancellation',
    'buy bought purchase',
    'sell sold',
    'mind reconsider undo',
    'pay paid payment',
    'fee charge cost price surcharge',
    'extra additional another',
    'passenger traveller traveler person people',
    'child children kid son daughter',
    'age old older young younger youngest',
    'keep kept retain retention storage stored',
    'hold held',
    'modify modification change amend edit reschedule',
    'recycle reassign reissue',
    'freeze frozen',
    'suspend suspension',
    'certificate voucher',
    'discount reduction cheaper',
    'warranty warranted guarantee',
    'repair fix mend',
    'damage broken broke faulty defect defective',
    'lose lost loss',
    'steal stolen theft',
    'late overdue',
    'inactive inactivity idle dormant unused',
    'expire expiry expiration lapse',
    'report notify tell inform',
    'reply respond response answer',
    'start begin',
    'member membership',
    'subscribe subscription',
    'collect collection pickup',
    'send sent',
    'renew renewal',
    'maximum max limit cap',
    'minimum min',
    'outage downtime',
    'verify verification',
    'valid validity',
    'annual annually yearly',
    'replace replacement',
    'withdraw withdrawal',
    'cover coverage',
    'type kind',
    'level tier',
  ].flatMap((line) => {
    const stems = line.split(' ').map((word) => stemmer(word));
    return stems.map((stem) => [stem, stems[0] as string] as const);
  }),
);

// Stemming is most of the cost of reading a policy, and a vocabulary is small.
const stems = new Map<string, string>();

export function stemOf(word: string): string {
  let stem = stems.get(word);
  if (stem === undefined) {
    if (stems.size > 50_000) stems.clear();
    // The stemmer is for English words, and slow on a long run of letters.
    const root = word.length > 30 ? word.slice(0, 30) : stemmer(word);
    stem = synonyms.get(root) ?? root;
    stems.set(word.slice(0, 31), stem);
  }
  return stem;
}

// Scripts written without spaces are taken a character at a time.
const unspaced = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]`;
const word = new RegExp(String.raw`[[\p{L}\p{M}\p{N}]--${unspaced}]+|${unspaced}`, 'gv');

export const wordsOf = (text: string): string[] => text.normalize('NFKC').toLowerCase().match(word) ?? [];

/** Markdown as it reads: a link is its label. */
const withoutLinkTargets = (text: string): string => text.replace(/\]\([^()\n]{0,2000}\)/g, ']');

/** Each word's stem, or nothing for a word that says nothing of the subject. */
const stemsOf = (text: string): string[] =>
  wordsOf(withoutLinkTargets(text)).map((it) => (stopWords.has(it) || /^\d/.test(it) ? '' : stemOf(it)));

export function termsOf(text: string): Set<string> {
  const terms = new Set(stemsOf(text));
  terms.delete('');
  return terms;
}

/** The terms, and those that stand side by side: "cancelled flights" is not "cancel a delayed flight". */
export function termsAndPairsOf(text: string): string[] {
  const all = stemsOf(text);
  const pairs = all.map((stem, index) => stem && all[index + 1] && `${stem} ${all[index + 1]}`);
  return [...all, ...pairs].filter(Boolean) as string[];
}

/** For finding a quotation whatever its case, spacing and punctuation. */
export const plain = (text: string): string => ` ${wordsOf(withoutLinkTargets(text)).join(' ')} `;
