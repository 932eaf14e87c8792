import { readFile, stat } from 'node:fs/promises';
import { Failure } from '../core/failure.ts';

/** Refuses a file past `limit` before reading it. */
export async function readUpTo(path: string, limit: number): Promise<Uint8Array> {
  const stats = await stat(path);
  if (stats.isDirectory()) throw new Failure('invalid_request', `${path} is a folder, not a file.`);
  if (stats.size > limit)
    throw new Failure('limit_exceeded', `${path} is ${stats.size} bytes, over the limit of ${limit}.`);
  return readFile(path);
}

/** For files that may hold customers' words. */
export const privately = { mode: 0o600 } as const;
