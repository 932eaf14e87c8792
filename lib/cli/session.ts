// Finds the API for a command: the one configured, the server on the data folder, or a stack of its own.
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '../api/client.ts';
import { Failure } from '../core/failure.ts';
import type { DataFolder, Server } from '../local/data-folder.ts';
import type { LocalSettings } from '../local/settings.ts';
import { sayJson } from './terminal.ts';

/** What a command is given. */
export interface Session {
  settings: LocalSettings;
  json: boolean;
  /** `setUp` is for a command that needs the policies registered, which a stack of its own then sees to. */
  api(options?: { setUp: boolean }): Promise<Client>;
  /** Prints a result, as JSON or for people. */
  print<Result>(result: Result, forPeople: (result: Result) => void): void;
  /** Marks the command as failed, though it has printed its result. */
  fail(): void;
}

const patienceMs = 30_000;

/** The data folder, or the server that holds it. Another command that holds it is waited for. */
export async function folderOrServer(settings: LocalSettings): Promise<DataFolder | Server> {
  const path = settings.SUPPORT_DATA_DIR;
  // A command run in the wrong place must fail before it makes a data folder there.
  if (!existsSync(path))
    (await import('../services/policy-folder.ts')).readPolicyFolder(settings.SUPPORT_CONTEXT_DIR);
  const { advertisedServer, holdDataFolder } = await import('../local/data-folder.ts');
  for (const end = Date.now() + patienceMs; Date.now() < end; await sleep(100)) {
    const found = (await holdDataFolder(path)) ?? advertisedServer(path);
    if (found) return found;
  }
  throw new Failure(
    'conflict',
    `Another command is using the data folder ${path}. Wait for it, or run \`serve\` to share one.`,
  );
}

export function openSession(settings: LocalSettings, json: boolean): Session & { end(): Promise<number> } {
  let exitCode = 0;
  let finish = async (): Promise<void> => {};
  return {
    settings,
    json,
    async api(options) {
      const { SUPPORT_API_URL: url, SUPPORT_API_TOKEN: token } = settings;
      if (url) return new Client({ url, token });
      const found = await folderOrServer(settings);
      if ('url' in found) return new Client({ url: found.url, token: token ?? found.token });

      const { startStack } = await import('../local/stack.ts');
      const stack = await startStack({ ...settings, PORT: 0 }, found);
      finish = () => stack.background.idle().then(stack.close);
      stack.background.sweep();
      const client = new Client(stack);
      if (options?.setUp) await client.call('setup', {});
      return client;
    },
    print: (result, forPeople) => (json ? sayJson(result) : forPeople(result)),
    fail() {
      exitCode = 1;
    },
    end: () => finish().then(() => exitCode),
  };
}
