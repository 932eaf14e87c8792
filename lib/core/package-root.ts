import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

function findRoot(folder: string): string {
  return existsSync(join(folder, 'package.json')) || dirname(folder) === folder
    ? folder
    : findRoot(dirname(folder));
}

/** A path in this package, whether this code runs from its source or from `dist`. */
export const packagePath = (...parts: string[]): string =>
  join(findRoot(dirname(fileURLToPath(import.meta.url))), ...parts);

/** Apart from `context/policies`, which users make their own, and which must never end up in a package. */
export const samplesPath = (): string => packagePath('context', 'samples');
