import { Command, CommanderError } from 'commander';
import { Failure, type FailureCode } from '../core/failure.ts';
import { version } from '../core/version.ts';
import { readLocalSettings } from '../local/settings.ts';
import type { Environment } from '../services/settings.ts';
import { accessCommands } from './access-commands.ts';
import { answerCommands } from './answer-commands.ts';
import { evidenceCommands } from './evidence-commands.ts';
import { exportCommand } from './export-command.ts';
import { impactCommands } from './impact-commands.ts';
import { importCommand } from './import-command.ts';
import { localCommands } from './local-commands.ts';
import { policyCommands } from './policy-commands.ts';
import type { Act } from './program.ts';
import { openSession } from './session.ts';
import { note } from './terminal.ts';

const groups = [
  localCommands,
  answerCommands,
  evidenceCommands,
  policyCommands,
  impactCommands,
  accessCommands,
  importCommand,
  exportCommand,
];

const hints: Partial<Record<FailureCode, string>> = {
  unauthorized: ' The CLI takes it from SUPPORT_API_TOKEN.',
  policy_source_unavailable: ' `doctor` names the mend.',
};

/** Returns the exit code: 1 for a failure, and 2 for misuse. */
export async function run(words: string[], env: Environment): Promise<number> {
  const program = new Command('ticketproof')
    .description('A support agent whose every answer can be replayed, diffed and proved.')
    .version(version)
    .option('--json', 'print the result as JSON')
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError()
    .exitOverride();
  const json = (): boolean => !!program.opts().json;
  let exitCode = 0;
  const act: Act =
    (action) =>
    async (...input) => {
      const session = openSession(readLocalSettings(env), json());
      try {
        await action(session, ...input);
      } finally {
        exitCode = await session.end();
      }
    };
  for (const group of groups) group(program, act);

  try {
    await program.parseAsync(words, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode ? 2 : 0;
    const code = error instanceof Failure ? error.code : 'internal';
    const detail = (error as Error).message + (hints[code] ?? '');
    note(json() ? JSON.stringify({ code, detail }) : `error: ${detail}`);
    return 1;
  }
}
