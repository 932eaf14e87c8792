import { declare, samples } from '../support/files.ts';
import { range } from './measure.ts';

const goods = 'lamps kettles chairs bicycles jackets printers tents cameras rugs drills boots'.split(' ');
const clauses = [
  (item, n) => `Damaged ${item} can be exchanged for ${n + 2} weeks after the courier signs for them.`,
  (item, n) => `A handling charge of $${n + 5} applies when ${item} are collected from an upper floor.`,
  (item, n) => `Members save ${(n % 40) + 5}% on spare parts for ${item}, in shops and online alike.`,
  (item) => `Keep the box that ${item} came in, since a repair centre may refuse a parcel without it.`,
];

/** About `size` bytes of policy, with a figure in most sentences. No two seeds give the same text. */
export function prose(seed, size) {
  let text = `# Terms, part ${seed}\n\n`;
  for (let n = seed; text.length < size - 100; n++)
    text += `${clauses[n % clauses.length](goods[n % goods.length], n % 97)}${n % 3 ? ' ' : '\n\n'}`;
  return text;
}

/** The refund policy, with its own edition line, made up to `size` bytes. */
export const refunds = (size, edition = 0) =>
  `${samples['refunds.md']}\nEdition ${edition}.\n\n${prose(0, size - 200)}`;

export function policyFolder(count, size) {
  const others = range(count - 1).map((index) => `terms${index}`);
  return {
    'policies.json': declare(['refunds', ...others].map((name) => ({ name }))),
    'refunds.md': refunds(size),
    ...Object.fromEntries(others.map((name, index) => [`${name}.md`, prose(index + 1, size)])),
  };
}
