// `npm run bench -- [section…]`. docs/performance.md has the method, and the figures.
import { cleanUp } from '../support/files.ts';
import { realReadproofd } from '../support/readproofd.ts';

const sections = [
  'operations',
  'cold-start',
  'memory',
  'grounding',
  'cli',
  'console',
  'scale',
  'load',
  'readproofd',
];
const wanted = process.argv.length > 2 ? process.argv.slice(2) : sections;
const unknown = wanted.find((name) => !sections.includes(name));
if (unknown) throw new Error(`"${unknown}" is not one of: ${sections.join(', ')}`);

console.info(`Node ${process.version}; readproofd: ${realReadproofd ? 'real' : 'the stand-in'}; times in ms`);
for (const name of wanted) {
  console.info(`\n## ${name}`);
  await (await import(`./${name}.ts`)).run().finally(cleanUp);
}
