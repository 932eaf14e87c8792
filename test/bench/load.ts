// 10,000 asks, 50 at a time, on one process that also is the table, the buckets and the workers. Linux only.
import { readFileSync } from 'node:fs';
import pMap from 'p-map';
import { samples } from '../support/files.ts';
import { question } from '../support/product.ts';
import { median, printTable, quantile, range, timed } from './measure.ts';
import { served } from './served.ts';

const [stretches, each] = [5, 2000];

export async function run() {
  const { api, pid, archived } = await served({ files: samples, modelMs: 300 });
  const rows = [];
  for (const stretch of range(stretches)) {
    let [times, errors] = [[], 0];
    const ask = (n) => timed(() => api.ask(`${stretch}-${n}`, question).catch(() => errors++));
    const elapsed = await timed(async () => {
      times = await pMap(range(each), ask, { concurrency: 50 });
    });
    // Not the whole resident set, which counts the database's files as they are mapped.
    const memory = /RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024;
    const rate = (1000 * each) / elapsed;
    rows.push([`${(stretch + 1) * each}`, rate, median(times), quantile(times, 0.99), `${errors}`, memory]);
  }
  printTable(['asks so far', 'a second', 'median', 'p99', 'errors', 'memory, MB'], rows);
  const lag = await timed(() => archived(`${stretches - 1}-${each - 1}`));
  console.info(`The last answer was archived ${Math.round(lag / 1000)} s after it was given.`);
}
