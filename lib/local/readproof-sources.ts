// How the embedded readproofd reads a source, and which sources it refuses.
import { readFile } from 'node:fs/promises';
import { extname, isAbsolute, relative, sep } from 'node:path';
import type { Source } from '../shapes/readproof.ts';

export interface Fetched {
  bytes: Uint8Array;
  content_type: string;
  revision?: string | undefined;
  provenance: Record<string, string>;
}

export function objectionTo({ filesystem, http }: Source, roots: string[]): string | undefined {
  if (filesystem) {
    const inside = (root: string): boolean => relative(root, filesystem.path).split(sep)[0] !== '..';
    return isAbsolute(filesystem.path) && roots.some(inside)
      ? undefined
      : `${filesystem.path} is outside the policy folder`;
  }
  const expands = Object.values(http?.headers ?? {}).some((value) => value.includes('${'));
  if (http && !expands) return undefined;
  return 'the embedded readproofd reads no github source, and no variable in a header: set READPROOF_ENDPOINT to a real one';
}

export function masked(source: Source): Source {
  if (!source.http?.headers) return source;
  const headers = Object.fromEntries(Object.keys(source.http.headers).map((name) => [name, '[REDACTED]']));
  return { ...source, http: { ...source.http, headers } };
}

export async function fetchSource({ filesystem, http }: Source): Promise<Fetched> {
  if (!http) {
    const path = filesystem?.path as string;
    const content_type = extname(path).toLowerCase() === '.md' ? 'text/markdown' : 'text/plain';
    return { bytes: await readFile(path), content_type, provenance: { path, source_type: 'filesystem' } };
  }
  const headers = new Headers(http.headers);
  // The real one sends no Accept, where fetch would make one up.
  if (!headers.has('accept')) headers.set('accept', '');
  const response = await fetch(http.url, { headers, signal: AbortSignal.timeout(30_000) });
  const bytes = new Uint8Array(await response.arrayBuffer());
  if (response.status !== 200) throw new Error(`the source answered ${response.status}`);
  const etag = response.headers.get('etag');
  return {
    bytes,
    content_type: response.headers.get('content-type') ?? 'application/octet-stream',
    revision: etag ?? response.headers.get('last-modified') ?? undefined,
    provenance: { ...(etag && { etag }), source_type: 'http', url: http.url },
  };
}
