import { GetSecretValueCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { LRUCache } from 'lru-cache';
import { Failure } from '../core/failure.ts';
import { awsCaller, clientConfig } from './aws.ts';
import type { Settings } from './settings.ts';

/** Reads a secret, and keeps it for `ttl` milliseconds: that is how soon a new value takes effect. */
export type Secrets = (id: string, ttl?: number) => Promise<string>;

export function openSecrets(settings: Settings): Secrets {
  const client = new SecretsManagerClient(clientConfig(settings));
  const call = awsCaller('Secrets Manager', settings);
  const cache = new LRUCache<string, string>({
    max: 16,
    async fetchMethod(SecretId) {
      const command = new GetSecretValueCommand({ SecretId });
      const reply = await call((options) => client.send(command, options), 'ResourceNotFoundException');
      const value = reply?.SecretString?.trim();
      if (value) return value;
      // Not the whole ARN: any caller may see this.
      const name = SecretId.split(':').at(-1);
      throw new Failure(
        'misconfigured',
        `The secret "${name}" is missing or empty. Store its value in Secrets Manager, as plain text.`,
      );
    },
  });
  return (id, ttl = 300_000) => cache.forceFetch(id, { ttl });
}
