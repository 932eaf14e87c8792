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
      const reply = await call((options) => client.send(new GetSecretValueCommand({ SecretId }), options));
      const value = reply?.SecretString?.trim();
      if (!value) throw new Failure('misconfigured', 'A secret is empty. Store its value as plain text.');
      return value;
    },
  });
  return (id, ttl = 300_000) => cache.forceFetch(id, { ttl });
}
