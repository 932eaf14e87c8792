import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { packagePath } from '../../lib/core/package-root.ts';
import { listen } from '../../lib/local/http.ts';
import { atEnd } from './files.ts';

/** Nothing of the developer's own settings, so that a test can reach no real service. */
const cleanEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(SUPPORT|READPROOF|OLLAMA|AWS|npm)_|^PORT$|COLOR/.test(name),
    ),
  ),
  SUPPORT_FAKE_MODEL: '1',
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_ACCESS_KEY_ID: 'test',
  AWS_SECRET_ACCESS_KEY: 'test',
  AWS_REGION: 'us-east-1',
};

export function exec(command, args, { env, cwd } = {}) {
  return new Promise((resolve) => {
    execFile(command, args, { cwd, env: { ...cleanEnv, ...env }, maxBuffer: 2 ** 28 }, (error, out, err) =>
      resolve({ code: error ? (error.code ?? 1) : 0, out, err }),
    );
  });
}

export async function mustExec(command, args, options) {
  const { code, out, err } = await exec(command, args, options);
  if (code !== 0) throw new Error(`${command} ${args.join(' ')} exited ${code}\n${out}\n${err}`);
  return out;
}

export const builtCli = packagePath('dist', 'cli', 'main.js');
export const cli = (args, options) => exec(process.execPath, [builtCli, ...args], options);

export async function freePort() {
  const { url, close } = await listen(async () => {});
  await close();
  return Number(new URL(url).port);
}

export function background(command, args, { env, cwd } = {}) {
  const child = spawn(command, args, {
    cwd,
    env: { ...cleanEnv, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const exited = once(child, 'exit');
  const running = {
    pid: child.pid,
    output: '',
    alive: () => child.exitCode === null && child.signalCode === null,
    stop(signal = 'SIGTERM') {
      child.kill(signal);
      return exited;
    },
    async until(ready) {
      while (!(await Promise.resolve(ready(running.output)).catch(() => false))) {
        if (!running.alive()) throw new Error(`${command} exited:\n${running.output}`);
        await sleep(25);
      }
      return running;
    },
  };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (data) => {
      running.output = (running.output + data).slice(-20_000);
    });
  }
  atEnd(() => running.stop());
  return running;
}

/** `serve`, as a process of its own. */
export async function serve(options, [command, ...args] = [process.execPath, builtCli]) {
  const server = background(command, [...args, 'serve'], { ...options, env: { PORT: '0', ...options.env } });
  await server.until((output) => /#token=\S+\s/.test(output));
  const [link, url, token] = /(http:\S+)\/console#token=(\S+)/.exec(server.output);
  return Object.assign(server, { link, url, token });
}
