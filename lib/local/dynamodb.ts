// dynalite, with two things mended that matter to a process that runs for long and erases.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import type { RequestListener, Server } from 'node:http';
import { join } from 'node:path';
import { AbstractValueIterator } from 'abstract-level';
import { ClassicLevel } from 'classic-level';
import dynalite from 'dynalite';

// dynalite ends each query by calling `return` on an iterator that has only `close`. Left open, every one of
// them holds memory, and keeps erased values on disk.
Object.assign(AbstractValueIterator.prototype, {
  return(this: { close(): Promise<void> }): Promise<void> {
    return this.close();
  },
});

export interface Dynalite {
  /** Not listening, and with no listener of its own. Closing it closes the database. */
  server: Server;
  serve: RequestListener;
  /** To be called once the server has closed. */
  scrub(): Promise<void>;
}

export async function openDynalite(path: string): Promise<Dynalite> {
  const marker = join(path, 'scrub-owed');
  /** LevelDB keeps an old value in its files until they are compacted. */
  async function scrub(): Promise<void> {
    if (!existsSync(marker)) return;
    const db = new ClassicLevel(path);
    await db.open();
    await db.compactRange('\0', '\uffff');
    await db.close();
    rmSync(marker);
  }

  await scrub();
  const server = dynalite({ path, createTableMs: 0 });
  const listener = server.listeners('request')[0] as RequestListener;
  server.removeAllListeners('request');
  const serve: RequestListener = (request, response) => {
    // Every erasure deletes a claim, and next to nothing else deletes anything.
    if (request.headers['x-amz-target']?.includes('DeleteItem')) writeFileSync(marker, '');
    listener(request, response);
  };
  return { server, serve, scrub };
}
