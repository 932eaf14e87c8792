import { InvalidArgumentError } from 'commander';
import { Failure, orFailure } from '../core/failure.ts';
import { Scope, type TokenView } from '../shapes/access.ts';
import type { Diagnosis } from '../shapes/policies.ts';
import { printCheck } from './policy-commands.ts';
import { type Commands, type Paging, withPaging } from './program.ts';
import type { Session } from './session.ts';
import { note, say, sayNext, table } from './terminal.ts';

function scopeList(text: string, before: Scope[] = []): Scope[] {
  const { data } = Scope.array().safeParse(text.split(','));
  if (!data) throw new InvalidArgumentError(`The scopes are ${Scope.options.join(', ')}.`);
  return [...new Set([...before, ...data])];
}

function printTokens({ items, next = null }: { items: TokenView[]; next?: string | null }): void {
  table(
    ['ID', 'NAME', 'SCOPES', 'CREATED', 'REVOKED'],
    items.map(({ id, name, scopes, created, revoked }) => [
      id,
      name,
      scopes.join(','),
      `${created.at} by ${created.by}`,
      revoked ? `${revoked.at} by ${revoked.by}` : '',
    ]),
  );
  sayNext(next);
}

/** A token or an address that does not work is a finding too, and only the caller can see it. */
function unreached({ code, message: detail }: Failure): Diagnosis {
  const refused = code === 'unauthorized' || code === 'forbidden';
  const mend = refused
    ? 'Set SUPPORT_API_TOKEN to a token with the audit scope.'
    : 'Check the settings, and the log.';
  return { ok: false, checks: [{ name: refused ? 'token' : 'stack', state: 'failed', detail, mend }] };
}

async function doctor(session: Session): Promise<void> {
  const reply = await orFailure(session.api().then((api) => api.call('status', {})));
  const diagnosis = reply instanceof Failure ? unreached(reply) : reply;
  session.print(diagnosis, ({ checks }) => checks.forEach(printCheck));
  if (!diagnosis.ok) session.fail();
}

export const accessCommands: Commands = (program, act) => {
  program
    .command('doctor')
    .description('check the token, readproofd, each policy and the model')
    .action(act(doctor));

  const token = program.command('token').description('create, list and revoke tokens');
  token
    .command('create <name>')
    .description('make a token, which is shown this once')
    .requiredOption('--scope <scopes>', 'ask, audit or admin; several with commas', scopeList)
    .action(
      act(async (session, name: string, { scope: scopes }: { scope: Scope[] }) =>
        session.print(await (await session.api()).call('createToken', { name, scopes }), (made) => {
          note(`Token "${name}" (${made.id}). Keep it now: it is not shown again.`);
          say(made.token);
        }),
      ),
    );
  withPaging(token.command('list').description('the tokens, without their secrets')).action(
    act(async (session, paging: Paging) =>
      session.print(await (await session.api()).call('tokens', paging), printTokens),
    ),
  );
  token
    .command('revoke <id-or-name>')
    .description('revoke one token, or all with a name; it takes up to 30 s')
    .action(
      act(async (session, name: string) =>
        session.print(await (await session.api()).call('revokeToken', { name }), printTokens),
      ),
    );
};
