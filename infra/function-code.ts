// Puts each function's bundle together with the files that it reads. A set of 100 policies would not fit
// in its environment.
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { FileSystem } from 'aws-cdk-lib';
import { Code } from 'aws-cdk-lib/aws-lambda';
import type { FunctionName } from '../lib/api/functions.ts';
import { checkTotalSize, policyText } from '../lib/core/document.ts';
import { packagePath } from '../lib/core/package-root.ts';
import { readPolicyFolder } from '../lib/services/policy-folder.ts';
import type { Declaration } from '../lib/shapes/policy-set.ts';

export const consoleFile = 'console.html';

const within = (path: string): boolean => path !== '' && !/^\.\.|^\/|^\w:/.test(path);
const posix = (path: string): string => path.replaceAll('\\', '/');

export class FunctionCode {
  readonly declaration: Declaration;
  /** Within a bundle. It mirrors the project's path, so that the `publish` command that `setup` prints works. */
  readonly contextDir: string;
  readonly #documents = new Map<string, Uint8Array>();

  constructor(folder: string) {
    const declared = readPolicyFolder(folder, 'support');
    const fromHere = relative('.', folder);
    this.contextDir = within(fromHere) ? posix(fromHere) : 'context/policies';
    const policies = declared.policies.map((policy) => {
      if (!policy.file) return policy;
      if (!existsSync(policy.file))
        throw new Error(`Ticketproof: policy "${policy.name}" has no document at ${policy.file}.`);
      const bytes = readFileSync(policy.file);
      policyText(policy.name, bytes);
      const inFolder = relative(folder, policy.file);
      const file = within(inFolder) ? posix(inFolder) : `${policy.name}/${basename(policy.file)}`;
      this.#documents.set(file, bytes);
      return { ...policy, file };
    });
    checkTotalSize([...this.#documents.values()].reduce((sum, { length }) => sum + length, 0));
    this.declaration = { ...declared, policies };
  }

  of(name: FunctionName): Code {
    const folder = join(FileSystem.tmpdir, `ticketproof-${crypto.randomUUID()}`);
    const add = (file: string, data: string | Uint8Array): void => {
      const path = join(folder, this.contextDir, file);
      mkdirSync(join(path, '..'), { recursive: true });
      writeFileSync(path, data);
    };
    cpSync(packagePath('dist', 'functions', name), folder, { recursive: true });
    if (name === 'site') cpSync(packagePath('dist', consoleFile), join(folder, consoleFile));
    else if (name !== 'source' && name !== 'archive') add('policies.json', JSON.stringify(this.declaration));
    // Only `setup` and `doctor` read the documents, so an edit redeploys only these two.
    if (name === 'policies' || name === 'admin')
      for (const [file, bytes] of this.#documents) add(file, bytes);
    return Code.fromAsset(folder);
  }
}
