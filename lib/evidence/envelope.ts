// DSSE envelopes, signed with ECDSA on P-256.
import { canonical, fromBase64, hex, sha256, toBase64, utf8 } from '../core/bytes.ts';
import { Failure } from '../core/failure.ts';
import type { Signer } from '../core/ports.ts';
import { type Envelope, payloadType } from '../shapes/evidence.ts';

export interface TrustedKey {
  id: string;
  key: CryptoKey;
}

function signedBytes(payload: Uint8Array): Uint8Array<ArrayBuffer> {
  const head = utf8(`DSSEv1 ${payloadType.length} ${payloadType} ${payload.length} `);
  const bytes = new Uint8Array(head.length + payload.length);
  bytes.set(head);
  bytes.set(payload, head.length);
  return bytes;
}

export async function signStatement(signer: Signer, statement: object): Promise<Envelope> {
  const payload = utf8(canonical(statement));
  const signature = await signer.sign(await sha256(signedBytes(payload)));
  return { payloadType, payload: toBase64(payload), signatures: [{ keyid: '', sig: toBase64(signature) }] };
}

/** Every public key in the PEM text. A key's id is the start of the SHA-256 of its DER form. */
export async function importKeys(pem: string): Promise<TrustedKey[]> {
  const blocks = [...pem.matchAll(/-----BEGIN PUBLIC KEY-----([^-]+)-----END PUBLIC KEY-----/g)];
  const refusal = new Failure('invalid_request', 'That is not a P-256 public key in PEM. `key` prints one.');
  if (blocks.length === 0) throw refusal;
  return Promise.all(
    blocks.map(async ([, body = '']) => {
      const der = new Uint8Array(fromBase64(body));
      const key = await crypto.subtle.importKey('spki', der, { name: 'ECDSA', namedCurve: 'P-256' }, false, [
        'verify',
      ]);
      return { id: hex(await sha256(der)).slice(0, 16), key };
    }),
  ).catch(() => Promise.reject(refusal));
}

/** Decoders forgive stray and spare bits, so only the one true spelling of the bytes is accepted. */
export function exactBase64(text: string): Uint8Array {
  const bytes = fromBase64(text);
  if (toBase64(bytes) !== text) throw new Error('its base64 is malformed');
  return bytes;
}

/** KMS and cosign write SEQUENCE { INTEGER r, INTEGER s }. Web Crypto reads r and s side by side. */
function fromDer(der: Uint8Array): Uint8Array<ArrayBuffer> {
  const raw = new Uint8Array(64);
  let at = 2;
  for (const end of [32, 64]) {
    const length = der[at + 1] ?? 0;
    const integer = der.subarray(at + 2, at + 2 + length);
    const digits = integer[0] === 0 ? integer.subarray(1) : integer;
    if (der[at] !== 2 || digits.length > 32) throw new Error('its signature is not DER');
    raw.set(digits, end - digits.length);
    at += 2 + length;
  }
  if (der[0] !== 0x30 || der[1] !== der.length - 2 || at !== der.length) {
    throw new Error('its signature is not DER');
  }
  return raw;
}

/** The payload, and the id of the key that signed it. Throws if none of `keys` did. */
export async function openEnvelope(
  envelope: Envelope,
  keys: TrustedKey[],
): Promise<{ payload: Uint8Array; keyId: string }> {
  const payload = exactBase64(envelope.payload);
  const signature = fromDer(exactBase64(envelope.signatures[0].sig));
  for (const { id, key } of keys) {
    const signed = await crypto.subtle.verify(
      { name: 'ECDSA', hash: 'SHA-256' },
      key,
      signature,
      signedBytes(payload),
    );
    if (signed) return { payload, keyId: id };
  }
  throw new Error('none of the given keys signed it');
}
