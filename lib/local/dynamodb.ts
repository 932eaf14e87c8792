// dynalite, mended where it matters to a process that runs for long and erases.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import type { RequestListener, Server, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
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
  /** Takes no more calls, and waits for those under way: dynalite crashes if it is closed under one. */
  drain(): Promise<void>;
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
  const unanswered = new Set<ServerResponse>();
  let draining = false;
  const busy = (): boolean => {
    for (const response of unanswered)
      if (response.writableEnded || response.req.readableAborted) unanswered.delete(response);
    return unanswered.size > 0;
  };
  const serve: RequestListener = (request, response) => {
    if (draining) return void response.destroy();
    busy();
    unanswered.add(response);
    // Every erasure deletes a claim, and next to nothing else deletes anything.
    if (request.headers['x-amz-target']?.includes('DeleteItem')) writeFileSync(marker, '');
    listener(request, response);
    // dynalite's own listener rethrows, so a caller that hangs up in mid-request would end the process.
    request.removeAllListeners('error');
  };
  async function drain(): Promise<void> {
    draining = true;
    while (busy()) await sleep(5);
  }
  return { server, serve, drain, scrub };
}
