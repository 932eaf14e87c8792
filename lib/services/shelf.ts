// The two places where the documents that we host can live: the policy folder itself, or a bucket.
import { readFile } from 'node:fs/promises';
import { relative } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { policyText } from '../core/document.ts';
import { Failure } from '../core/failure.ts';
import type { Bucket, Shelf, Uses } from '../core/ports.ts';
import { findPolicy, publishedKey } from '../policies/policy-set.ts';
import type { Secrets } from './secrets.ts';
import type { Settings } from './settings.ts';

type ShelfPorts = Uses<'set' | 'locate'> & { settings: Settings; secrets: Secrets; policies: Bucket };

function readIfThere(path: string): Promise<Uint8Array | undefined> {
  return readFile(path).catch((error: NodeJS.ErrnoException) =>
    error.code === 'ENOENT' ? undefined : Promise.reject(error),
  );
}

export function openShelf({ set, locate, settings, secrets, policies }: ShelfPorts): Shelf {
  const fileOf = (name: string): string => findPolicy(set, name).file as string;
  async function folderCopy(name: string): Promise<Uint8Array> {
    const bytes = await readIfThere(fileOf(name));
    if (!bytes)
      throw new Failure(
        'policy_unusable',
        `Policy "${name}" has no document at ${fileOf(name)}. Add one, or take the policy out of policies.json, and restart (or deploy).`,
      );
    return bytes;
  }

  if (!settings.SUPPORT_SOURCE_URL) {
    return {
      read: (name) => readIfThere(fileOf(name)),
      // Atomically, so that readproofd never reads half a policy.
      write: (name, bytes) => writeFileAtomic(fileOf(name), Buffer.from(bytes)),
      seed: async (name) => void (await folderCopy(name)),
      folderDiffers: async () => undefined,
      source: async (name) => ({ kind: 'filesystem', filesystem: { path: locate(name) } }),
    };
  }

  const read: Shelf['read'] = async (name) => (await policies.get(publishedKey(name)))?.bytes;
  return {
    read,
    write: (name, bytes) => policies.put(publishedKey(name), bytes),
    async seed(name) {
      if (await read(name)) return;
      const bytes = await folderCopy(name);
      policyText(name, bytes);
      await policies.create(publishedKey(name), bytes);
    },
    async folderDiffers(name) {
      const [live, local] = await Promise.all([read(name), readIfThere(fileOf(name))]);
      return live && local && Buffer.compare(live, local)
        ? relative(settings.LAMBDA_TASK_ROOT ?? '', fileOf(name))
        : undefined;
    },
    source: async (name) => ({
      kind: 'http',
      http: {
        url: locate(name),
        headers: {
          // readproofd sends none itself, and without one API Gateway may pass the body on as base64.
          Accept: 'text/markdown',
          // readproofd masks this header, and may copy others into bundles.
          Authorization: `Bearer ${await secrets(settings.SOURCE_SECRET_ID)}`,
        },
      },
    }),
  };
}
