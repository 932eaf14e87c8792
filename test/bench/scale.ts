// The same reads on tables of three sizes. One real answer is copied to fill them.
import { writeFileSync } from 'node:fs';
import pMap from 'p-map';
import { newId } from '../../lib/core/ids.ts';
import { openApp } from '../../lib/services/app.ts';
import { createRecord, getRecord, vouch } from '../../lib/store/records.ts';
import { shorterWindow } from '../support/files.ts';
import { product, question } from '../support/product.ts';
import { baseline } from './baseline.ts';
import { against, printTable, race, range, ratio } from './measure.ts';

const sizes = [100, 1000, 100_000];
/** Spread over the table, and a different ticket each round. */
const ticketOf = (round, size) => `${(round * 7919) % size}`;

async function filled(size) {
  const p = await product();
  const view = await p.api.ask('original', question);
  await p.idle();
  p.edit('refunds.md', shorterWindow);
  const app = openApp({ env: p.settingsOf('tickets'), write() {} });
  const [record, keyring] = [await getRecord(app.table, view), await app.keyring()];
  const copy = (n) =>
    createRecord(app.table, vouch(keyring, { ...record, ticket: `${n}`, answer_id: newId() }));
  await pMap(range(size), async (n) => void (await copy(n)), { concurrency: 32 });
  return { api: p.api, size, view };
}

export async function run() {
  const tables = await pMap(sizes, filled, { concurrency: 1 });
  const reads = {
    show: ({ api, size }, round) => api.call('show', { ticket: ticketOf(round, size) }),
    'list, 50': ({ api }) => api.call('list', { limit: 50 }),
    history: ({ api }) => api.call('history', { name: 'refunds' }),
    'recall, 50': ({ api }) => api.call('recall', { name: 'refunds', limit: 50 }),
  };
  const rows = [];
  for (const [name, read] of Object.entries(reads)) {
    const times = await race(60, ...tables.map((table) => (round) => read(table, round)));
    rows.push([name, ...times, ratio(times[2], times[0]), against('1.5×', times[2] <= 1.5 * times[0])]);
  }
  const finds = tables.map(
    ({ size, view: { question, answer, model, manifest_id, run_id, entries, at } }) => {
      const { log, find } = baseline({});
      const line = (n) =>
        JSON.stringify({ ticket: `${n}`, question, answer, model, manifest_id, run_id, entries, at });
      writeFileSync(log, range(size).map(line).join('\n'));
      return (round) => find(ticketOf(round, size));
    },
  );
  rows.push(["the baseline's find", ...(await race(3, ...finds))]);
  printTable(['answers in the table', ...sizes.map(String), 'growth', 'target'], rows);
}
