import { createPublicKey } from 'node:crypto';
import { GetPublicKeyCommand, KMSClient, SignCommand } from '@aws-sdk/client-kms';
import type { Signer } from '../core/ports.ts';
import { awsCaller, clientConfig } from './aws.ts';
import type { Settings } from './settings.ts';

export function openSigner(settings: Settings): Signer {
  const client = new KMSClient(clientConfig(settings));
  const call = awsCaller('KMS', settings);
  const keyIds = settings.SUPPORT_SIGNING_KEYS.split(',');

  async function publicKey(KeyId: string): Promise<string> {
    const reply = await call((options) => client.send(new GetPublicKeyCommand({ KeyId }), options));
    const key = createPublicKey({ key: Buffer.from(reply?.PublicKey ?? []), format: 'der', type: 'spki' });
    return key.export({ format: 'pem', type: 'spki' }).toString();
  }

  return {
    async sign(Message) {
      const command = new SignCommand({
        KeyId: keyIds[0],
        Message,
        MessageType: 'DIGEST',
        SigningAlgorithm: 'ECDSA_SHA_256',
      });
      return (await call((options) => client.send(command, options)))?.Signature as Uint8Array;
    },
    publicKeys: () => Promise.all(keyIds.map(publicKey)),
  };
}
