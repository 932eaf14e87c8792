// Fits the weights of the grounding check's signs. An answer is right if each of its figures has a true account,
// and the labels do not say which figure or account that is, so the likelihood sums over them.
import { accountsOf } from '../../lib/grounding/accounts.ts';
import { readExchange } from '../../lib/grounding/check.ts';
import { claimsOf } from '../../lib/grounding/claims.ts';
import { settled } from '../../lib/grounding/judge-figure.ts';
import { isHeld } from '../support/labelled.ts';

const steps = 400;
const shrinkage = 0.4;
/** The chance that a label is wrong, which keeps one such from pulling hard. */
const slip = 0.003;
/** A word gets a weight only if it turns up with this many policies, so that none is learned by heart. */
const leastPolicies = 3;
const leastWeight = 0.05;

const kinds = ['stated', 'derived', 'echoed', 'prose'];
const lenient = Object.fromEntries(kinds.map((kind) => [kind, { '~': 100 }]));

/** One policy in all its revisions, or one company's. */
export const familyOf = ({ policies: [path] }) =>
  path.includes('/') ? path.split('/')[1] : path.split('--')[0];

/** The answers whose outcome the weights decide. */
export const examplesOf = (rows) =>
  rows
    .filter((row) => !isHeld(row, lenient))
    .map((row) => ({
      row,
      figures: claimsOf(readExchange(row.subject))
        .filter((claim) => !settled(claim))
        .map((claim) =>
          accountsOf(claim).map(({ kind, signs }) =>
            [...signs.values].map(([name, value]) => [`${kind}/${name}`, value]),
          ),
        ),
    }))
    .filter(({ figures }) => figures.length);

function namesIn(examples) {
  const families = new Map();
  for (const { row, figures } of examples)
    for (const [name] of figures.flat(2))
      families.set(name, (families.get(name) ?? new Set()).add(familyOf(row)));
  return [...families]
    .flatMap(([name, { size }]) => (size >= leastPolicies || !name.includes('/~') ? name : []))
    .sort();
}

/** Adds to `gradient` that of one answer's negative log likelihood. */
function descend({ wrong, figures }, weights, gradient) {
  let right = 1;
  for (const figure of figures) {
    figure.odds = 0;
    for (const account of figure.accounts) {
      let sum = 0;
      for (let at = 0; at < account.ids.length; at++) sum += weights[account.ids[at]] * account.values[at];
      account.odds = Math.exp(Math.max(-30, Math.min(30, sum)));
      figure.odds += account.odds;
    }
    right *= figure.odds / (1 + figure.odds);
  }
  const pull = wrong ? right / (1 - right + slip) : -right / (right + slip);
  for (const { odds, accounts } of figures) {
    for (const account of accounts) {
      const share = (pull * account.odds) / (odds * (1 + odds));
      for (let at = 0; at < account.ids.length; at++) gradient[account.ids[at]] += share * account.values[at];
    }
  }
}

export function fit(examples) {
  const names = namesIn(examples);
  const ids = new Map(names.map((name, id) => [name, id]));
  const pack = (signs) => {
    const known = signs.filter(([name]) => ids.has(name));
    return {
      ids: Int32Array.from(known, ([name]) => ids.get(name)),
      values: Float64Array.from(known, ([, value]) => value),
      odds: 0,
    };
  };
  const answers = examples.map(({ row, figures }) => ({
    wrong: row.label === 'wrong',
    figures: figures.map((accounts) => ({ accounts: accounts.map(pack), odds: 0 })),
  }));

  // Adam, on all answers at once, so that the result depends on no seed or order.
  const [weights, mean, square] = [0, 0, 0].map(() => new Float64Array(names.length));
  for (let step = 1; step <= steps; step++) {
    const gradient = weights.map((weight) => shrinkage * weight);
    for (const answer of answers) descend(answer, weights, gradient);
    gradient.forEach((slope, id) => {
      mean[id] = 0.9 * mean[id] + 0.1 * slope;
      square[id] = 0.99 * square[id] + 0.01 * slope ** 2;
      const stride = (0.1 * (1 - step / steps)) / (Math.sqrt(square[id] / (1 - 0.99 ** step)) + 1e-6);
      weights[id] = Math.max(names[id].includes('/~') ? -Infinity : 0, weights[id] - stride * mean[id]);
    });
  }

  const table = Object.fromEntries(kinds.map((kind) => [kind, {}]));
  names.forEach((name, id) => {
    const [, kind, sign] = /^(\w+)\/(.*)/s.exec(name);
    if (Math.abs(weights[id]) >= leastWeight) table[kind][sign] = Number(weights[id].toFixed(2));
  });
  return table;
}
