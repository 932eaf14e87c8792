// Numbers as people write them: in digits, or in English words.
const small =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const tens = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const scales = new Map([
  ['dozen', 12],
  ['hundred', 100],
  ['thousand', 1000],
  ['grand', 1000],
  ['million', 1_000_000],
]);

const unit = `(?:${[...tens, ...small].join('|')})\\b`;
const scale = `(?!grand total)(?:${[...scales.keys()].join('|')})\\b`;
// A flat loop: the same pattern with nested repeats takes a cold function six times as long to compile.
const spelled = `\\b(?:${unit}|a(?= ${scale}))(?:[ -]${scale}|(?:(?<=ty)[ -]|(?<=${scale}) (?:and )?)${unit}){0,9}`;
const digits = `[0-9０-９]{1,15}(?:[.,][0-9]{1,3}){0,5}(?: ${scale}|k\\b)?`;

export const numberPattern = `(?:${digits}|${spelled})`;

export function parseNumber(text: string): number {
  let total = 0;
  let group = 0;
  for (const word of text.normalize('NFKC').toLowerCase().replace(/k$/, ' thousand').split(/[ -]/)) {
    const factor = scales.get(word);
    if (factor === 100) group = (group || 1) * factor;
    else if (factor) [total, group] = [total + (group || 1) * factor, 0];
    else if (/^\d/.test(word)) group += parseDigits(word);
    else if (tens.includes(word)) group += 20 + 10 * tens.indexOf(word);
    else group += Math.max(0, small.indexOf(word));
  }
  return total + group;
}

/** A separator before exactly three digits groups thousands, in 1,000 and in 1.000 alike. */
function parseDigits(text: string): number {
  const grouped = text.startsWith('0') ? text : text.replace(/[.,](?=\d{3}(?!\d))/g, '');
  return Number.parseFloat(grouped.replace(',', '.'));
}
