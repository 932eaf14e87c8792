// What people tell the CLI and the local stack.
import * as z from 'zod';
import { type Environment, readEnvironment, Timing } from '../services/settings.ts';
import { Name } from '../shapes/names.ts';

const Address = z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// URL' }).optional();
const maybe = z.string().optional();

const LocalSettings = Timing.extend({
  SUPPORT_API_URL: Address,
  SUPPORT_API_TOKEN: z
    .string()
    .trim()
    .regex(/^[!-~]+$/, 'must be printable ASCII, with no spaces')
    .optional(),
  SUPPORT_CONTEXT_DIR: z.string().default('context/policies'),
  SUPPORT_DATA_DIR: z.string().default('data'),
  SUPPORT_NAMESPACE: Name.optional(),
  SUPPORT_FAKE_MODEL: z.stringbool().default(false),
  SUPPORT_WEBHOOK_URL: Address,
  SUPPORT_WEBHOOK_SECRET: maybe,
  READPROOF_ENDPOINT: Address,
  READPROOF_SERVER_URL: Address,
  READPROOF_API_KEY: maybe,
  OLLAMA_HOST: maybe,
  OLLAMA_MODEL: maybe,
  OLLAMA_API_KEY: maybe,
  /** The npm script that is running, if any. */
  npm_lifecycle_event: maybe,
  PORT: z.coerce.number().int().min(0).max(65_535).default(8787),
});
export type LocalSettings = z.infer<typeof LocalSettings>;

export const readLocalSettings = (env: Environment): LocalSettings => readEnvironment(LocalSettings, env);
