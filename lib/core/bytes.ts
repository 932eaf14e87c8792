// Runs in browsers too, for the verifier: hence Web Crypto, and no Buffer.
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import canonicalize from 'canonicalize';

export { fromUint8Array as toBase64, toUint8Array as fromBase64 } from 'js-base64';

const encoder = new TextEncoder();

export const utf8 = (text: string): Uint8Array<ArrayBuffer> => encoder.encode(text);

export const encodingOf = (bytes: Uint8Array): string => getBOMEncoding(bytes) ?? 'utf-8';

/** UTF-8, or what a byte order mark says. Throws on anything else. */
export const decodeText = (bytes: Uint8Array): string =>
  new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);

export const hex = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');

export async function sha256(data: Uint8Array | string): Promise<Uint8Array> {
  const bytes = typeof data === 'string' ? utf8(data) : (data as Uint8Array<ArrayBuffer>);
  return new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));
}

/** The `sha256:<hex>` form that Readproof uses. */
export const hashOf = async (data: Uint8Array | string): Promise<string> =>
  `sha256:${hex(await sha256(data))}`;

export const shortHash = (hash: string): string => hash.slice(0, 'sha256:'.length + 12);

export const randomHex = (length: number): string => hex(crypto.getRandomValues(new Uint8Array(length)));

/** RFC 8785. */
export const canonical = (value: unknown): string => canonicalize(value) ?? 'null';

export const sameJson = (a: unknown, b: unknown): boolean => canonical(a) === canonical(b);
