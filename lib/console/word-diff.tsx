import { diffWords } from 'diff';
import type { JSX } from 'preact';

/** Unchanged text longer than twice this is cut in the middle. */
const context = 200;

export function WordDiff({ before, after }: { before: string; after: string }): JSX.Element {
  const [was, is] = [before, after].map((text) => text.replaceAll('\r\n', '\n').trimEnd()) as [
    string,
    string,
  ];
  const parts = diffWords(was, is, { maxEditLength: 1500 }) ?? [
    { value: was, removed: true, added: false },
    { value: is, removed: false, added: true },
  ];
  return (
    <div class="text document" dir="auto">
      {parts.map(({ value, added, removed }) => {
        if (added) return <ins>{value}</ins>;
        if (removed) return <del>{value}</del>;
        return value.length > 3 * context ? `${value.slice(0, context)}\n⋯\n${value.slice(-context)}` : value;
      })}
    </div>
  );
}

/** The two sides of a unified diff's hunks. */
export function sidesOf(unified: string): { before: string; after: string } {
  const lines = unified.split('\n').slice(3);
  const side = (other: string): string =>
    lines
      .filter((line) => !line.startsWith(other))
      .map((line) => (line.startsWith('@') ? '⋯' : line.slice(1)))
      .join('\n');
  return { before: side('+'), after: side('-') };
}
