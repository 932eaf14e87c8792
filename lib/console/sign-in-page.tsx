import type { JSX } from 'preact';
import { href } from './address.ts';
import { submitted } from './browser.ts';
import { useAction } from './loading.ts';
import { Card, Field, Problem, Title } from './parts.tsx';

export function SignInPage({
  error,
  enter,
}: {
  error: Error | undefined;
  enter(token: string): Promise<void>;
}): JSX.Element {
  const { busy, run } = useAction();
  return (
    <div class="narrow stack">
      <Title text="Sign in" lead="Every answer, with the policy text behind it." />
      <Card>
        <form class="stack" onSubmit={submitted(({ token = '' }) => run(() => enter(token)))}>
          <Field label="Token">
            <input
              name="token"
              type="password"
              autocomplete="current-password"
              required
              pattern="\s*[!-~]+\s*"
            />
          </Field>
          <Problem error={error} />
          <button type="submit" class="primary" disabled={busy}>
            Sign in
          </button>
        </form>
      </Card>
      <p class="quiet">
        An admin can make you a token. You need none to <a href={href(['verify'])}>verify an evidence file</a>
        .
      </p>
    </div>
  );
}
