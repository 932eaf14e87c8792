import type { Log } from '../core/ports.ts';
import { openLog } from './log.ts';
import { type Environment, readSettings, type Settings } from './settings.ts';

/** What a function is started with: on Lambda, the process's environment and its standard output. */
export interface Host {
  env: Environment;
  write(line: string): void;
}

export interface Runtime {
  settings: Settings;
  log: Log;
}

export function openRuntime({ env, write }: Host): Runtime {
  const settings = readSettings(env);
  return { settings, log: openLog(settings.SUPPORT_SERVICE_NAME, write) };
}
