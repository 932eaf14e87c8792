// The two S3 calls that we make, on disk: a get, and a put that may be conditional.
import { createHash, randomUUID } from 'node:crypto';
import { link, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import { type Listener, readBody } from './http.ts';

export const buckets = { evidence: 'evidence', archive: 'archive', policies: 'policies' } as const;

function refuse(response: ServerResponse, status: number, code: string): void {
  response
    .writeHead(status, { 'content-type': 'application/xml' })
    .end(`<Error><Code>${code}</Code></Error>`);
}

const versionOf = (bytes: Buffer): string => createHash('md5').update(bytes).digest('hex');
const unless =
  (code: string) =>
  (error: NodeJS.ErrnoException): undefined => {
    if (error.code !== code) throw error;
  };

export async function localS3(
  folder: string,
  onCreated: (bucket: string, key: string) => void,
): Promise<Listener> {
  const scratch = join(folder, '.writing');
  await rm(scratch, { recursive: true, force: true });
  for (const name of [...Object.values(buckets), '.writing'])
    await mkdir(join(folder, name), { recursive: true });

  /** Whole or not at all. A link fails where the name is taken, which makes the condition atomic. */
  async function store(path: string, bytes: Buffer, once: boolean): Promise<boolean> {
    const temporary = join(scratch, randomUUID());
    await writeFile(temporary, bytes, { flush: true });
    try {
      return !!(await (once ? link : rename)(temporary, path).then(() => true, unless('EEXIST')));
    } finally {
      await rm(temporary, { force: true });
    }
  }

  return async (request, response) => {
    const url = new URL(request.url as string, 'http://s3');
    const [, bucket = '', ...parts] = url.pathname.split('/');
    const key = decodeURIComponent(parts.join('/'));
    if (!Object.hasOwn(buckets, bucket)) return refuse(response, 404, 'NoSuchBucket');
    const path = join(folder, bucket, encodeURIComponent(key));

    if (request.method === 'GET') {
      const bytes = await readFile(path).catch(unless('ENOENT'));
      if (!bytes) return refuse(response, 404, 'NoSuchKey');
      const version = versionOf(bytes);
      if ((url.searchParams.get('versionId') ?? version) !== version)
        return refuse(response, 404, 'NoSuchVersion');
      return void response
        .writeHead(200, { 'x-amz-version-id': version, 'content-length': bytes.length })
        .end(bytes);
    }
    if (request.method !== 'PUT') return refuse(response, 501, 'NotImplemented');
    const bytes = await readBody(request);
    // In place of Object Lock, the archive takes no second version of anything.
    const once = request.headers['if-none-match'] === '*' || bucket === buckets.archive;
    if (!(await store(path, bytes, once))) return refuse(response, 412, 'PreconditionFailed');
    onCreated(bucket, key);
    response.writeHead(200, { 'x-amz-version-id': versionOf(bytes), 'content-length': 0 }).end();
  };
}
