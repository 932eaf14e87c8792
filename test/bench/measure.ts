export const range = (length) => Array.from({ length }, (_, index) => index);

export const quantile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];
export const median = (values) => quantile(values, 0.5);

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time of each piece of work. They take turns, so that the machine's drift falls on all alike. */
export async function race(rounds, ...works) {
  const times = works.map(() => []);
  for (const round of range(rounds))
    for (const [index, work] of works.entries()) times[index].push(await timed(() => work(round)));
  return times.map(median);
}

export const ratio = (a, b) => `${(a / b).toFixed(2)}×`;
export const against = (target, met) => `${target}: ${met ? 'met' : 'MISSED'}`;

export function printTable(head, rows) {
  const cells = [head, ...rows].map((row) =>
    head.map((_, at) => (typeof row[at] === 'number' ? row[at].toFixed(1) : (row[at] ?? ''))),
  );
  const width = (at) => Math.max(...cells.map((row) => row[at].length));
  const lines = cells.map((row) => row.map((cell, at) => cell.padEnd(width(at))).join('  '));
  console.info(`\n${lines.join('\n')}`);
}

/** Extra certificates, which some machines set, double the start of any Node process. */
export const plainNode = { NODE_EXTRA_CA_CERTS: undefined };
