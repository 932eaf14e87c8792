// What a function is told by whoever deploys it: the CDK construct, or the local stack. No value is a secret.
import * as z from 'zod';
import { Failure } from '../core/failure.ts';
import { explain } from '../shapes/names.ts';

const text = z.string().min(1);
const milliseconds = (fallback: number): z.ZodDefault<z.ZodType<number, string>> =>
  z.string().transform(Number).pipe(z.int().positive()).default(fallback);

/** The settings that people may give a local stack too. */
export const Timing = z.object({
  SUPPORT_CALL_TIMEOUT_MS: milliseconds(5000),
  SUPPORT_MODEL_TIMEOUT_MS: milliseconds(240_000),
  SUPPORT_RETRY_MS: milliseconds(5000),
});

const Settings = Timing.extend({
  SUPPORT_SERVICE_NAME: text,
  SUPPORT_NAMESPACE: text,
  SUPPORT_CONTEXT_DIR: text,
  SUPPORT_CONSOLE_FILE: text,
  SUPPORT_STREAMING: z.stringbool(),
  SUPPORT_TABLE: text,
  SUPPORT_EVIDENCE_BUCKET: text,
  SUPPORT_ARCHIVE_BUCKET: text,
  SUPPORT_POLICY_BUCKET: text,
  SUPPORT_ANSWERER_QUEUE: text,
  SUPPORT_WORKER_QUEUE: text,
  SUPPORT_ARCHIVE_QUEUE: text,
  /** The signing key, then retired ones, with commas between. */
  SUPPORT_SIGNING_KEYS: text,
  /** Where readproofd fetches policies from the bucket. Without it, it reads the folder's files. */
  SUPPORT_SOURCE_URL: text.optional(),
  SUPPORT_WEBHOOK_URL: text.optional(),
  READPROOF_ENDPOINT: text,
  OLLAMA_HOST: text,
  OLLAMA_MODEL: text,
  ADMIN_SECRET_ID: text,
  RECORD_SECRET_ID: text,
  SOURCE_SECRET_ID: text,
  WEBHOOK_SECRET_ID: text.optional(),
  READPROOF_SECRET_ID: text.optional(),
  OLLAMA_SECRET_ID: text.optional(),
  // Lambda, or an emulator of it, sets these.
  LAMBDA_TASK_ROOT: text.optional(),
  AWS_REGION: text.optional(),
  AWS_ENDPOINT_URL: text.optional(),
  AWS_ACCESS_KEY_ID: text.optional(),
  AWS_SECRET_ACCESS_KEY: text.optional(),
  AWS_SESSION_TOKEN: text.optional(),
});
export type Settings = z.infer<typeof Settings>;
export type SettingsInput = z.input<typeof Settings>;

export type Environment = Record<string, string | undefined>;

/** A variable set to nothing counts as not set. */
export function readEnvironment<Shape>(shape: z.ZodType<Shape>, env: Environment): Shape {
  const { data, error } = shape.safeParse(
    Object.fromEntries(Object.entries(env).filter(([, value]) => value)),
  );
  if (error) throw new Failure('misconfigured', `Check the setting ${explain(error)}`);
  return data;
}

export const readSettings = (env: Environment): Settings => readEnvironment(Settings, env);
