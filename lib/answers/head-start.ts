// Starts the model on a guess at the policies, and lets nothing out until the mounts have confirmed it.
import { sameJson } from '../core/bytes.ts';
import type { PolicyDocument } from '../core/document.ts';
import type { Model } from '../core/ports.ts';
import { type Basis, type Generated, type GenerateOptions, generate } from './generate.ts';
import { sameEntries } from './run.ts';

interface Generation {
  basis: Basis;
  /** Lets its drafts out. Until then nothing that it says leaves this object. */
  release(): Promise<Generated>;
  drop(): void;
}

function begin(
  model: Model,
  basis: Basis,
  question: string,
  { signal, onDraft }: GenerateOptions,
): Generation {
  const dropped = new AbortController();
  let withheld: string[] | undefined = [];
  const result = generate(model, basis, question, {
    signal: signal ? AbortSignal.any([signal, dropped.signal]) : dropped.signal,
    onDraft: onDraft && ((text): unknown => (withheld ? withheld.push(text) : onDraft(text))),
  });
  // Its failure matters only if it is released.
  result.catch(() => {});
  return {
    basis,
    release(): Promise<Generated> {
      if (withheld?.length) onDraft?.(withheld.join(''));
      withheld = undefined;
      return result;
    },
    drop: (): void => dropped.abort(),
  };
}

export interface HeadStart {
  mounted(document: PolicyDocument, position: number): void;
  /** The reply to exactly this basis: the one under way if the guess was right, and otherwise a new one. */
  confirm(basis: Basis): Promise<Generated>;
  drop(): void;
}

export function headStart(
  model: Model,
  guess: Basis | undefined,
  question: string,
  options: GenerateOptions,
): HeadStart {
  let current: Generation | undefined;
  const restart = (basis: Basis | undefined): void => {
    current?.drop();
    current = basis && begin(model, basis, question, options);
  };
  restart(guess);
  return {
    mounted(document, position) {
      if (!current || current.basis.documents[position]?.content_hash === document.content_hash) return;
      // One edit is the usual case, so the guess is mended once. After a second, the mounts are waited for.
      const mendable = guess && current.basis === guess;
      restart(mendable ? { ...guess, documents: guess.documents.with(position, document) } : undefined);
    },
    confirm(basis) {
      const right =
        current &&
        sameEntries(current.basis.documents, basis.documents) &&
        sameJson(current.basis.model, basis.model);
      if (!right) restart(basis);
      return (current as Generation).release();
    },
    drop: () => restart(undefined),
  };
}
