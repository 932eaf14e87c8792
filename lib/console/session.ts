import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { Client } from '../api/client.ts';
import { type Caller, holds, type Scope } from '../shapes/access.ts';

export interface Session {
  api: Client;
  caller: Caller;
  can(scope: Scope): boolean;
}

const apiUrl = location.origin + location.pathname.replace(/\/console\/?$/, '');
// For this tab only, and for this stage only.
const storageKey = `ticketproof ${apiUrl}`;

export async function signIn(token: string): Promise<Session> {
  const api = new Client({ url: apiUrl, token });
  const caller = await api.call('me', {});
  sessionStorage.setItem(storageKey, token);
  return { api, caller, can: (scope) => holds(caller, scope) };
}

export const signOut = (): void => sessionStorage.removeItem(storageKey);

/** The token in a sign-in link, which is then taken out of the address; or the one from before. */
export function knownToken(): string | null {
  const linked = new URLSearchParams(location.hash.slice(1)).get('token');
  if (linked) history.replaceState(null, '', '#/');
  return linked ?? sessionStorage.getItem(storageKey);
}

export const SessionContext = createContext<Session | undefined>(undefined);

export const useSession = (): Session => useContext(SessionContext) as Session;
