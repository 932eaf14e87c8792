import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { type ApiHandler, apiFunction } from '../lib/api/lambda.ts';
import { openApiDocument } from '../lib/api/openapi.ts';
import { pageReply } from '../lib/api/page.ts';
import { version } from '../lib/core/version.ts';
import { type Host, openRuntime } from '../lib/services/runtime.ts';

export function create(host: Host): ApiHandler {
  const runtime = openRuntime(host);
  const { LAMBDA_TASK_ROOT = '', SUPPORT_CONSOLE_FILE } = runtime.settings;
  return apiFunction('site', runtime, undefined, {
    health: async () => ({ status: 'ok', version }),
    openapi: async () => openApiDocument(),
    console: async () => pageReply(await readFile(resolve(LAMBDA_TASK_ROOT, SUPPORT_CONSOLE_FILE), 'utf8')),
  });
}
