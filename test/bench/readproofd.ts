// How many runs of three policies readproofd takes in a second, with nothing else on the machine.
import pMap from 'p-map';
import { baseline } from './baseline.ts';
import { printTable, range, timed } from './measure.ts';
import { policyFolder } from './policies.ts';
import { served } from './served.ts';

const each = 1000;

export async function run() {
  const { api, upstream } = await served({ files: policyFolder(3, 1024) });
  const theirs = baseline({
    ...upstream,
    uris: (await api.call('policies', {})).items.map(({ uri }) => uri),
  });
  const rows = [];
  for (const stretch of range(3)) {
    const elapsed = await timed(() =>
      pMap(range(each), (n) => theirs.run(`${stretch}-${n}`), { concurrency: 50 }),
    );
    rows.push([`${(stretch + 1) * each}`, (1000 * each) / elapsed]);
  }
  printTable(['runs so far', 'a second'], rows);
}
