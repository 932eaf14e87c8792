// In place of KMS: `signing.pem` signs, and any other key in its folder is a retired one.
import { createPrivateKey, createPublicKey, generateKeyPairSync } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { p256 } from '@noble/curves/nist.js';
import writeFileAtomic from 'write-file-atomic';

const signing = 'signing.pem';

export interface KeyFiles {
  ids: string[];
  publicKey(id: string): Buffer;
  sign(digest: Uint8Array): Buffer;
}

export function openKeyFiles(folder: string): KeyFiles {
  mkdirSync(folder, { recursive: true });
  if (!existsSync(join(folder, signing))) {
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    writeFileAtomic.sync(join(folder, signing), privateKey.export({ format: 'pem', type: 'pkcs8' }), {
      mode: 0o600,
    });
  }
  const ids = [...new Set([signing, ...readdirSync(folder).filter((name) => name.endsWith('.pem'))])];
  const pems = new Map(ids.map((id) => [id, readFileSync(join(folder, id))]));
  const secret = Buffer.from(
    createPrivateKey(pems.get(signing) as Buffer).export({ format: 'jwk' }).d as string,
    'base64url',
  );
  return {
    ids,
    publicKey: (id) => createPublicKey(pems.get(id) as Buffer).export({ format: 'der', type: 'spki' }),
    // Node signs only what it hashes itself, and KMS is sent a digest.
    sign: (digest) => Buffer.from(p256.sign(digest, secret, { prehash: false, format: 'der' })),
  };
}
