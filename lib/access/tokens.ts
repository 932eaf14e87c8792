// Named bearer tokens. The table holds a keyed hash that also covers the name and scopes, so someone who
// can write the table can neither make a token nor widen one.
import * as z from 'zod';
import { randomHex } from '../core/bytes.ts';
import { Failure } from '../core/failure.ts';
import { newId, now } from '../core/ids.ts';
import type { Key, Table, Uses } from '../core/ports.ts';
import { type Caller, TokenView } from '../shapes/access.ts';
import { collect } from '../store/table.ts';

export type TokenPorts = Uses<'table' | 'keyring' | 'log'>;

const StoredToken = TokenView.extend({ digest: z.string() });
const keyOf = (id: string): Key => ({ pk: 'TOKENS', sk: id });

/** The name under which the deployment's first token acts. */
export const firstTokenName = 'admin';
export const tokenPattern = /^tp_([0-9A-Z]{26})_[0-9a-f]{64}$/;

export async function createToken(
  ports: TokenPorts,
  { name, scopes }: Caller,
  caller: Caller,
): Promise<TokenView & { token: string }> {
  if (name === firstTokenName)
    throw new Failure('conflict', `The name "${name}" is the first token's. Choose another.`);
  const view = { id: newId(), name, scopes: [...new Set(scopes)], created: { by: caller.name, at: now() } };
  const token = `tp_${view.id}_${randomHex(32)}`;
  const digest = (await ports.keyring()).mac('token', [token, name, view.scopes]);
  await ports.table.put({ ...keyOf(view.id), ...view, digest });
  ports.log.info('token_created', { id: view.id, token_name: name, by: caller.name });
  return { ...view, token };
}

/** Oldest first. */
export async function listTokens(table: Table): Promise<TokenView[]> {
  return (await collect(table, { partition: 'TOKENS', between: ['0', '~'] })).map((item) =>
    TokenView.parse(item),
  );
}

/** Revokes one token by id, or all that bear a name. The hash goes too, so that it cannot be undone. */
export async function revokeTokens(
  ports: TokenPorts,
  idOrName: string,
  caller: Caller,
): Promise<TokenView[]> {
  const chosen = (await listTokens(ports.table)).filter(
    ({ id, name }) => idOrName === id || idOrName === name,
  );
  if (chosen.length === 0) {
    const hint = idOrName === firstTokenName ? 'Change its secret instead.' : '`token list` shows them.';
    throw new Failure('not_found', `There is no token "${idOrName}" to revoke. ${hint}`);
  }
  const revoke = async (view: TokenView): Promise<TokenView> => {
    if (view.revoked) return view;
    const revoked = { ...view, revoked: { by: caller.name, at: now() } };
    const key = keyOf(view.id);
    await ports.table.put({ ...key, ...revoked, digest: '' }, (await ports.table.get(key))?.rev);
    ports.log.info('token_revoked', { id: view.id, token_name: view.name, by: caller.name });
    return revoked;
  };
  return Promise.all(chosen.map(revoke));
}

export async function callerOf(ports: TokenPorts, token: string): Promise<Caller | undefined> {
  const id = tokenPattern.exec(token)?.[1];
  if (!id) return undefined;
  const [item, keyring] = await Promise.all([ports.table.get(keyOf(id)), ports.keyring()]);
  const { data } = StoredToken.safeParse(item);
  if (!data || data.revoked || !keyring.accepts('token', [token, data.name, data.scopes], data.digest))
    return undefined;
  return { name: data.name, scopes: data.scopes };
}
