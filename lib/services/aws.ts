// What all the AWS adapters share: where to connect, how long to wait, and how to fail.
import { Failure } from '../core/failure.ts';
import { withDeadline } from './invocation.ts';
import type { Settings } from './settings.ts';

const attempts = 3;

interface ClientConfig {
  region: string | undefined;
  endpoint: string | undefined;
  credentials: { accessKeyId: string; secretAccessKey: string; sessionToken: string | undefined } | undefined;
  maxAttempts: number;
  cacheMiddleware: boolean;
  requestHandler: { requestTimeout: number; throwOnRequestTimeout: boolean };
}

export function clientConfig(settings: Settings): ClientConfig {
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = settings;
  return {
    region: settings.AWS_REGION,
    endpoint: settings.AWS_ENDPOINT_URL,
    credentials:
      accessKeyId && secretAccessKey
        ? { accessKeyId, secretAccessKey, sessionToken: settings.AWS_SESSION_TOKEN }
        : undefined,
    // Every write that we make is conditional or repeatable, so the SDK may retry any call.
    maxAttempts: attempts,
    cacheMiddleware: true,
    requestHandler: { requestTimeout: settings.SUPPORT_CALL_TIMEOUT_MS, throwOnRequestTimeout: true },
  };
}

export type AwsCall = <Result>(
  send: (options: { abortSignal: AbortSignal }) => Promise<Result>,
  /** Names of errors that are an answer, not a fault. The call then returns nothing. */
  ...expected: string[]
) => Promise<Result | undefined>;

export function awsCaller(service: string, settings: Settings): AwsCall {
  const ms = (attempts + 1) * settings.SUPPORT_CALL_TIMEOUT_MS;
  return (send, ...expected) =>
    withDeadline({ ms }, (abortSignal) => send({ abortSignal })).catch((cause: Error) => {
      if (expected.includes(cause.name)) return undefined;
      throw new Failure('unavailable', `${service} failed (${cause.name}). It is safe to try again.`, {
        cause,
      });
    });
}
