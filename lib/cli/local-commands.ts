import { once } from 'node:events';
import { cp, readdir } from 'node:fs/promises';
import { Client } from '../api/client.ts';
import { Failure } from '../core/failure.ts';
import { samplesPath } from '../core/package-root.ts';
import { firstQuestion } from '../core/sample.ts';
import { printCheck } from './policy-commands.ts';
import type { Commands } from './program.ts';
import { folderOrServer, type Session } from './session.ts';
import { say } from './terminal.ts';

function firstAsk({ settings }: Session): string {
  const inCheckout = ['start', 'agent'].includes(settings.npm_lifecycle_event ?? '');
  return `${inCheckout ? 'npm run agent --' : 'npx ticketproof'} ask 1001 "${firstQuestion}"`;
}

async function serve(session: Session): Promise<void> {
  const { settings } = session;
  const data = await folderOrServer(settings);
  if ('url' in data) {
    throw new Failure(
      'conflict',
      `The server at ${data.url} is using ${settings.SUPPORT_DATA_DIR}. Stop it, or set SUPPORT_DATA_DIR.`,
    );
  }
  const { startStack } = await import('../local/stack.ts');
  const stack = await startStack(settings, data);
  const { url, token, uses } = stack;
  try {
    const api = new Client(stack);
    const [{ items }, { checks }] = [await api.call('setup', {}), await api.call('status', {})];
    const down = checks.find(({ name, state }) => state === 'failed' && !name.startsWith('policy'));
    if (down) throw new Failure('misconfigured', `${down.detail} ${down.mend}`);
    data.advertise({ url, token });
    stack.background.sweep();

    // A browser never sends what follows "#", so the token reaches no request log.
    const link = `${url}/console#token=${encodeURIComponent(token)}`;
    const findings = items.flatMap((item) => item.findings).filter(({ state }) => state !== 'ok');
    session.print({ url, console: link, uses, findings }, () => {
      for (const [service, what] of Object.entries(uses)) say(`${service.padEnd(19)}${what}`, 'dim');
      findings.forEach(printCheck);
      say(`\nTicketproof is serving at ${url}`, 'bold');
      say(`\nOpen the console (this link signs you in as admin):\n  ${link}`);
      say(`\nOr ask from another terminal:\n  ${firstAsk(session)}`);
    });
    await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  } finally {
    await stack.close();
  }
}

async function init(session: Session): Promise<void> {
  const folder = session.settings.SUPPORT_CONTEXT_DIR;
  if ((await readdir(folder).catch(() => [])).length) {
    throw new Failure('conflict', `${folder} already holds files, so nothing was written.`);
  }
  await cp(samplesPath(), folder, { recursive: true });
  session.print({ folder }, () =>
    say(`Wrote three sample policies to ${folder}. Edit them, then try:\n  ${firstAsk(session)}`),
  );
}

export const localCommands: Commands = (program, act) => {
  program.command('init').description('write a policy folder to start from').action(act(init));
  program.command('serve').description('serve the API and the console on 127.0.0.1').action(act(serve));
};
