import { useEffect, useState } from 'preact/hooks';

export interface Loaded<Value> {
  value?: Value;
  error?: Error;
  /** Loads again, and shows what it has meanwhile. */
  reload(): void;
}

/** Loads whenever `inputs` change. `again` gives a delay after which to load once more, or nothing. */
export function useLoad<Value>(
  load: () => Promise<Value>,
  inputs: unknown[],
  again?: (value: Value) => number | false,
): Loaded<Value> {
  const key = JSON.stringify(inputs);
  const [state, setState] = useState<{ key?: string; value?: Value; error?: Error }>({});
  const [round, setRound] = useState(0);
  const reload = (): void => setRound((count) => count + 1);
  useEffect(() => {
    let wanted = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    load().then(
      (value) => {
        if (!wanted) return;
        setState({ key, value });
        const delay = again?.(value);
        if (delay) timer = setTimeout(reload, delay);
      },
      (error: Error) => wanted && setState({ key, error }),
    );
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [key, round]);
  return state.key === key ? { ...state, reload } : { reload };
}

export interface Action {
  busy: boolean;
  error: Error | undefined;
  run(work: () => Promise<unknown>): void;
}

export function useAction(): Action {
  const [{ busy, error }, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  return {
    busy,
    error,
    run(work) {
      if (busy) return;
      setState({ busy: true });
      work().then(
        () => setState({ busy: false }),
        (failure: Error) => setState({ busy: false, error: failure }),
      );
    },
  };
}
