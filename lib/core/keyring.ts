import { createHmac, timingSafeEqual } from 'node:crypto';
import { canonical } from './bytes.ts';

type Purpose = 'record' | 'claim' | 'token';

/** Authenticates what is kept in the table, with keys that the table does not hold. */
export interface Keyring {
  mac(purpose: Purpose, value: unknown): string;
  accepts(purpose: Purpose, value: unknown, mac: string): boolean;
}

export function sameSecret(a: string, b: string): boolean {
  const digest = (text: string): Buffer => createHmac('sha256', 'compare').update(text).digest();
  return timingSafeEqual(digest(a), digest(b));
}

/** The secret lists keys, newest first: the first writes, and all are accepted. */
export function keyring(secret: string): Keyring {
  const keys = secret.trim().split(/\s+/);
  const mac = (key: string, message: string): string =>
    createHmac('sha256', key).update(message).digest('hex');
  return {
    mac: (purpose, value) => mac(keys[0] as string, canonical([purpose, value])),
    accepts(purpose, value, given) {
      const message = canonical([purpose, value]);
      return keys.some((key) => sameSecret(mac(key, message), given));
    },
  };
}
