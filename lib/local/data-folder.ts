// The local data folder: who is using it, and the secrets that it keeps.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ClassicLevel } from 'classic-level';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { randomHex } from '../core/bytes.ts';
import { Failure } from '../core/failure.ts';

const Secrets = z.object({
  version: z.literal(1),
  admin: z.string(),
  record: z.string(),
  source: z.string(),
  webhook: z.string(),
});
const Server = z.object({ url: z.string(), token: z.string() });
export type Server = z.infer<typeof Server>;

export interface DataFolder {
  path: string;
  secrets: z.infer<typeof Secrets>;
  /** Whether the last process to hold the folder died with it. */
  afterCrash: boolean;
  /** Tells the CLI where to call. */
  advertise(server: Server): void;
  release(): Promise<void>;
}

const writePrivate = (path: string, value: object): void =>
  writeFileAtomic.sync(path, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600 });

function readSecrets(folder: string): DataFolder['secrets'] {
  const path = join(folder, 'secrets.json');
  if (!existsSync(path)) {
    const secret = (): string => randomHex(32);
    writePrivate(path, {
      version: 1,
      admin: secret(),
      record: secret(),
      source: secret(),
      webhook: secret(),
    });
    writeFileSync(join(folder, '.gitignore'), '*\n', { flag: 'a' });
  }
  const { data } = Secrets.safeParse(JSON.parse(readFileSync(path, 'utf8')));
  if (data) return data;
  throw new Failure(
    'misconfigured',
    `${path} is damaged, or from a newer Ticketproof. Restore it, or upgrade.`,
  );
}

/** Returns nothing if another process holds the folder. */
export async function holdDataFolder(where: string): Promise<DataFolder | undefined> {
  const path = resolve(where);
  // Its parts are closed to other users even where the folder itself was there before, and is not.
  for (const part of ['lock', 'dynamodb', 's3', 'keys', 'readproofd'])
    mkdirSync(join(path, part), { recursive: true, mode: 0o700 });
  // LevelDB takes the operating system's lock, which goes with the process however that ends.
  const lock = new ClassicLevel(join(path, 'lock'));
  try {
    await lock.open();
  } catch (error) {
    if ((error as { cause?: { code?: string } }).cause?.code === 'LEVEL_LOCKED') return undefined;
    throw error;
  }
  const serverFile = join(path, 'server.json');
  rmSync(serverFile, { force: true });
  const afterCrash = (await lock.get('held')) !== undefined;
  await lock.put('held', '');
  return {
    path,
    afterCrash,
    secrets: readSecrets(path),
    advertise: (server) => writePrivate(serverFile, server),
    async release() {
      rmSync(serverFile, { force: true });
      await lock.del('held');
      await lock.close();
    },
  };
}

/** To be believed only while another process holds the folder. */
export function advertisedServer(folder: string): Server | undefined {
  const path = join(folder, 'server.json');
  return existsSync(path) ? Server.parse(JSON.parse(readFileSync(path, 'utf8'))) : undefined;
}
