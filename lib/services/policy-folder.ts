// Reads the set of policies that a folder declares.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import { findNodeAtLocation, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { decodeText } from '../core/bytes.ts';
import { Failure } from '../core/failure.ts';
import { explain } from '../shapes/names.ts';
import { Declaration } from '../shapes/policy-set.ts';

const documentName = /^[^.~].*\.(?:md|markdown|txt)$/i;
const fingerprint = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 8);

/** A mistake is reported with its line and column. */
export function parseDeclaration(bytes: Uint8Array, path: string): Declaration {
  let text: string;
  try {
    text = decodeText(bytes);
  } catch {
    throw new Failure('misconfigured', `${path} is not UTF-8 text. Save it as that.`);
  }
  const refuse = (offset: number, why: string): Failure => {
    const lines = text.slice(0, offset).split('\n');
    return new Failure('misconfigured', `${path}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}: ${why}`);
  };
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { disallowComments: true });
  if (errors[0] || !tree)
    throw refuse(errors[0]?.offset ?? 0, `not JSON (${printParseErrorCode(errors[0]?.error ?? 4)})`);
  const { data, error } = Declaration.safeParse(JSON.parse(text));
  if (data) return data;
  const place = (error.issues[0]?.path ?? []) as (string | number)[];
  const node = findNodeAtLocation(tree, place) ?? findNodeAtLocation(tree, place.slice(0, -1));
  throw refuse(node?.offset ?? 0, explain(error));
}

/** What a name cannot hold is dropped; if that leaves letters out, a fingerprint keeps names apart. */
function nameOf(file: string): string {
  const stem = parse(file).name.normalize('NFKD').replace(/\p{M}/gu, '');
  const slug = stem
    .toLowerCase()
    .replace(/[^a-z0-9._-]+/g, '-')
    .replace(/^[._-]+|-+$/g, '')
    .slice(0, 55);
  return slug && !/[^\P{L}a-zA-Z]/u.test(stem) ? slug : `${slug || 'policy'}-${fingerprint(stem)}`;
}

function discover(folder: string, files: string[], namespace: string): Declaration {
  const policies = files.map((file) => ({ name: nameOf(file), file }));
  const { data, error } = Declaration.safeParse({ namespace, policies });
  if (data) return data;
  throw new Failure(
    'misconfigured',
    `The Markdown and text files in ${folder} make no policy set (${explain(error)}).`,
  );
}

/** Every policy that we host comes back with `file` as an absolute path. */
export function readPolicyFolder(path: string, fallbackNamespace?: string): Declaration {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Failure(
      'misconfigured',
      `There is no policy folder at ${resolve(path)}. Run \`init\`, or set SUPPORT_CONTEXT_DIR.`,
    );
  }
  const folder = realpathSync(path);
  const files = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => documentName.test(entry.name) && !entry.isDirectory())
    .map(({ name }) => name)
    .sort();
  const manifest = join(folder, 'policies.json');
  // Named for the folder, because a registration is tied to its file's path for good.
  const declaration = existsSync(manifest)
    ? parseDeclaration(readFileSync(manifest), manifest)
    : discover(folder, files, fallbackNamespace ?? `local-${fingerprint(folder)}`);
  const fileOf = (name: string): string =>
    [`${name}.md`].filter((exact) => files.includes(exact))[0] ??
    files.find((file) => file.toLowerCase() === `${name}.md`.toLowerCase()) ??
    `${name}.md`;
  const policies = declaration.policies.map((policy) =>
    policy.source ? policy : { ...policy, file: resolve(folder, policy.file ?? fileOf(policy.name)) },
  );
  return { ...declaration, policies };
}
