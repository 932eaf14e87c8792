// Model-written, model-labelled answers, and how the grounding check does on them.
import { readFileSync } from 'node:fs';
import { checkGrounding } from '../../lib/grounding/check.ts';
import { fixture, sharedText } from './files.ts';

/** A path with a folder in it is of public data, in ../shared. */
const policyText = (path) =>
  path.includes('/') ? sharedText(path) : readFileSync(fixture('grounding', 'policies', path), 'utf8');

export const documentOf = (text) => ({
  uri: 'readproof://acme/policies/refunds',
  content_hash: text,
  bytes: Buffer.from(text),
  text,
});

export function labelled(name) {
  const documents = new Map();
  const read = (path) => documents.get(path) ?? documents.set(path, documentOf(policyText(path))).get(path);
  return readFileSync(fixture('grounding', `${name}.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .map((row) => ({
      ...row,
      subject: { question: row.question, text: row.answer, documents: row.policies.map(read), style: null },
    }));
}

export const isHeld = ({ subject }, weights = undefined) =>
  checkGrounding(subject, weights).holdReasons.length > 0;

export function tally(rows, held = isHeld) {
  const share = (label) => {
    const all = rows.filter((row) => row.label === label);
    const count = all.filter((row) => held(row)).length;
    return {
      rate: count / all.length,
      text: `${((100 * count) / all.length).toFixed(1)}% (${count} of ${all.length})`,
    };
  };
  return { wrong: share('wrong'), right: share('right') };
}
