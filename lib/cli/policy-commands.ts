import { shortHash } from '../core/bytes.ts';
import { limits } from '../core/limits.ts';
import type { Check, History, Setup } from '../shapes/policies.ts';
import { readUpTo } from './files.ts';
import { type Commands, type Paging, withPaging, withPolicy } from './program.ts';
import type { Session } from './session.ts';
import { counted, say, sayNext, table } from './terminal.ts';

export function printCheck({ name, state, detail, mend }: Check): void {
  const [mark, tone] = ({ ok: ['ok', 'green'], note: ['note', 'yellow'], failed: ['FAIL', 'red'] } as const)[
    state
  ];
  say(`${mark.padEnd(11)}${name}: ${detail}`, tone);
  if (mend) say(`${' '.repeat(13)}-> ${mend}`);
}

function printSetup({ items }: Setup): void {
  for (const { uri, declared, registered, tagged, findings } of items) {
    say(`${(registered ? 'register' : 'policy').padEnd(11)}${uri}`);
    say(`${' '.repeat(13)}-> ${declared}`, 'dim');
    if (tagged) say(`tag        ${uri}@${tagged.tag} -> ${tagged.snapshot_id}`);
    findings.filter(({ state }) => state !== 'ok').forEach(printCheck);
  }
  const governed = items.filter(({ findings }) => findings.every(({ state }) => state !== 'failed')).length;
  const failing = governed < items.length ? `, ${items.length - governed} in need of mending` : '';
  const fresh = items.filter(({ registered }) => registered).length;
  say(
    `\n${counted(governed, 'policy', 'policies')} governed by Readproof, ${fresh} registered just now${failing}.`,
  );
}

function printHistory({ uri, items, next }: History): void {
  say(uri);
  table(
    ['SNAPSHOT', 'OBSERVED', 'CONTENT_HASH', 'TAGS', 'IN USE'],
    items.map(({ snapshot_id, observed_at, content_hash, tags, mounted }) => [
      snapshot_id ?? '(not read yet)',
      observed_at,
      shortHash(content_hash),
      tags.join(','),
      mounted ? 'yes' : '',
    ]),
  );
  const events = items.flatMap((version) => version.events).sort((a, b) => b.at.localeCompare(a.at));
  if (events.length) say();
  for (const { at, by, kind, tag, content_hash, from, confirmed } of events) {
    const what = `${shortHash(content_hash)}${tag ? ` to @${tag}` : ''}${from ? `, in place of ${shortHash(from)}` : ''}`;
    say(`${at}  ${by} ${kind} ${what}${confirmed ? '' : ' (unconfirmed: the call broke off)'}`);
  }
  sayNext(next);
}

async function setup(session: Session): Promise<void> {
  const result = await (await session.api()).call('setup', {});
  session.print(result, printSetup);
  if (!result.ok) session.fail();
}

async function policies(session: Session): Promise<void> {
  session.print(await (await session.api({ setUp: true })).call('policies', {}), ({ items }) =>
    table(
      ['NAME', 'URI@REF', 'FRESHNESS', 'SOURCE', 'MOUNTS'],
      items.map(({ name, uri, tag, freshness, max_age_seconds, source, content_hash, problem }) => [
        name,
        tag ? `${uri}@${tag}` : uri,
        max_age_seconds ? `${freshness} ${max_age_seconds}s` : freshness,
        source,
        content_hash ? shortHash(content_hash) : (problem ?? ''),
      ]),
    ),
  );
}

async function publish(session: Session, name: string, file: string): Promise<void> {
  const document = await readUpTo(file, limits.policyBytes);
  const published = await (await session.api({ setUp: true })).call('publish', { name }, document);
  session.print(published, ({ uri, content_hash, effect }) =>
    say(`${uri} <- ${shortHash(content_hash)}\n${effect}`),
  );
}

async function promote(session: Session, name: string, snapshot_id: string | undefined): Promise<void> {
  const promotion = await (await session.api({ setUp: true })).call('promote', { name, snapshot_id });
  session.print(promotion, (it) =>
    say(`${it.uri}@${it.tag} -> ${it.snapshot_id} (${shortHash(it.content_hash)})\n${it.effect}`),
  );
}

export const policyCommands: Commands = (program, act) => {
  program.command('setup').description('register the policies with readproofd').action(act(setup));
  program.command('policies').description('the policies, in mount order').action(act(policies));
  withPaging(
    withPolicy(program.command('history').description("a policy's versions, and who changed it")),
  ).action(
    act(async (session, name: string, paging: Paging) =>
      session.print(
        await (await session.api({ setUp: true })).call('history', { name, ...paging }),
        printHistory,
      ),
    ),
  );
  withPolicy(program.command('publish').description('store a new version of a policy'))
    .argument('<file>')
    .action(act(publish));
  withPolicy(
    program.command('promote').description("move a policy's tag to its present text, or roll it back"),
  )
    .argument('[snapshot-id]', 'a snapshot from `history`, to roll back to')
    .action(act(promote));
};
