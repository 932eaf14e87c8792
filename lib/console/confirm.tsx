import type { ComponentChildren, JSX } from 'preact';
import { useId, useRef } from 'preact/hooks';
import { useAction } from './loading.ts';
import { Problem } from './parts.tsx';

interface Props {
  label: string;
  question: string;
  children: ComponentChildren;
  style?: 'primary' | 'danger';
  disabled?: boolean;
  act(): Promise<unknown>;
}

/** A button that asks before it acts. */
export function Confirm({ label, question, children, style, disabled, act }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const { busy, error, run } = useAction();
  const close = (): void => dialog.current?.close();
  return (
    <>
      <button type="button" class={style} disabled={disabled} onClick={() => dialog.current?.showModal()}>
        {label}
      </button>
      <dialog ref={dialog} aria-labelledby={heading}>
        <div class="stack">
          <h2 id={heading}>{question}</h2>
          <p>{children}</p>
          <Problem error={error} />
          <div class="row end">
            <button type="button" onClick={close}>
              Cancel
            </button>
            <button
              type="button"
              class={style ?? 'primary'}
              disabled={busy}
              onClick={() => run(() => act().then(close))}
            >
              {label}
            </button>
          </div>
        </div>
      </dialog>
    </>
  );
}
