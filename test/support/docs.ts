import { readFileSync } from 'node:fs';
import { packagePath } from '../../lib/core/package-root.ts';

/** The code blocks of a page that are marked, as in "```sh local", for a suite to run. */
export function blocksOf(page, mark) {
  const text = readFileSync(packagePath(page), 'utf8');
  const blocks = [...text.matchAll(new RegExp(`^\`\`\`\\w+ ${mark}\\n(.*?)^\`\`\``, 'gms'))].map(
    ([, code]) => code,
  );
  if (blocks.length === 0) throw new Error(`${page} has no block marked "${mark}"`);
  return blocks.join('\n');
}
