import { decodeText, encodingOf } from './bytes.ts';
import { Failure } from './failure.ts';
import { limits } from './limits.ts';

/** One version of one policy, its bytes checked against the hash. */
export interface PolicyDocument {
  uri: string;
  content_hash: string;
  bytes: Uint8Array;
  text: string;
}

export interface Span {
  start: number;
  end: number;
}

/** The short name, which outlives a move to another namespace. */
export const policyName = (uri: string): string => uri.replace(/^.*\/policies\//, '').replace(/@.*$/, '');

// YAML keys only: a document may also open with a horizontal rule, and what follows that is policy.
const frontMatter = /^---[ \t]*\r?\n(?:(?:[\w-]+:|[ \t]|- ).*\r?\n)*---[ \t]*(?:\r?\n|$)/;

export const bodyStart = (text: string): number => frontMatter.exec(text)?.[0].length ?? 0;

/** The text that a model would be given, or a refusal that names the policy. */
export function policyText(name: string, bytes: Uint8Array): string {
  const refuse = (why: string): Failure => new Failure('policy_unusable', `Policy "${name}" ${why}`);
  if (bytes.length > limits.policyBytes) {
    throw refuse(`is ${bytes.length} bytes, over the limit of ${limits.policyBytes} for all policy text.`);
  }
  let text: string;
  try {
    text = decodeText(bytes);
  } catch {
    throw refuse('is neither UTF-8 nor UTF-16 with a byte order mark. Save it as UTF-8 text.');
  }
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what marks a binary file
  if (/[\0-\x08\x0e-\x1f]/.test(text)) {
    throw refuse('is binary, or UTF-16 with no byte order mark. Save it as UTF-8 text.');
  }
  if (!/[\p{L}\p{N}]/u.test(text.slice(bodyStart(text)))) throw refuse('is empty. Restore its text.');
  return text;
}

export function checkTotalSize(bytes: number): void {
  if (bytes <= limits.policyBytes) return;
  throw new Failure(
    'policy_unusable',
    `The policies come to ${bytes} bytes or more, over the limit of ${limits.policyBytes}. Shorten or remove one.`,
  );
}

/** Citations count raw bytes, which is what the hash covers; text is counted in UTF-16 units. */
export function toByteSpan({ bytes, text }: PolicyDocument, span: Span): Span {
  const size = (part: string): number =>
    encodingOf(bytes) === 'utf-8' ? Buffer.byteLength(part) : part.length * 2;
  // Counting from the end leaves a byte order mark out of the sum.
  const end = bytes.length - size(text.slice(span.end));
  return { start: end - size(text.slice(span.start, span.end)), end };
}

export function toTextSpan({ bytes }: PolicyDocument, span: Span): Span {
  const offset = (byte: number): number =>
    new TextDecoder(encodingOf(bytes)).decode(bytes.subarray(0, byte)).length;
  return { start: offset(span.start), end: offset(span.end) };
}
