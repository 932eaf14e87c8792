import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Scope } from '../shapes/access.ts';
import { type Address, href, useAddress } from './address.ts';
import { AnswerPage } from './answer-page.tsx';
import { AskPage } from './ask-page.tsx';
import { ComparePage } from './compare-page.tsx';
import { Empty, Title } from './parts.tsx';
import { PoliciesPage } from './policies-page.tsx';
import { PolicyPage } from './policy-page.tsx';
import { QueuePage } from './queue-page.tsx';
import { knownToken, type Session, SessionContext, signIn, signOut } from './session.ts';
import { SignInPage } from './sign-in-page.tsx';
import { TicketsPage } from './tickets-page.tsx';
import { VerifyPage } from './verify-page.tsx';

const sections: { name: string; label: string; scope?: Scope; page: (address: Address) => JSX.Element }[] = [
  { name: 'tickets', label: 'Tickets', scope: 'audit', page: TicketsPage },
  { name: 'ask', label: 'Ask', scope: 'ask', page: AskPage },
  { name: 'held', label: 'Held', scope: 'audit', page: QueuePage },
  { name: 'compare', label: 'Compare', scope: 'audit', page: ComparePage },
  { name: 'policies', label: 'Policies', scope: 'audit', page: PoliciesPage },
  { name: 'verify', label: 'Verify', page: VerifyPage },
];

function pageFor(address: Address, section: (typeof sections)[number] | undefined): JSX.Element {
  const [name, id] = address.path;
  if (name === 'tickets' && id) return <AnswerPage key={id} id={id} />;
  if (section && name === 'policies' && id) return <PolicyPage key={id} name={id} {...address} />;
  if (section) return <section.page {...address} />;
  return (
    <>
      <Title text="Not available" />
      <Empty title="There is no such page, or your token does not open it">
        <a href={href([])}>Go to the start</a>
      </Empty>
    </>
  );
}

export function App(): JSX.Element {
  const address = useAddress();
  const [{ session, error, checking }, setState] = useState<{
    session?: Session;
    error?: Error;
    checking?: boolean;
  }>({ checking: true });
  const enter = (token: string): Promise<void> =>
    signIn(token).then(
      (signedIn) => setState({ session: signedIn }),
      (failure: Error) => setState({ error: failure }),
    );
  // Also when a sign-in link is opened in a tab that already shows the console.
  const linked = location.hash.startsWith('#token=');
  useEffect(() => {
    const token = (checking || linked) && knownToken();
    if (token) void enter(token);
    else if (checking) setState({});
  }, [linked]);

  const offered = sections.filter(({ scope }) => !scope || session?.can(scope));
  const name = address.path[0] ?? (session && offered[0]?.name);
  const leave = (): void => {
    signOut();
    setState({});
  };
  const gate = checking ? (
    <p class="loading" role="status">
      Loading…
    </p>
  ) : (
    <SignInPage error={error} enter={enter} />
  );
  return (
    <SessionContext.Provider value={session}>
      <header class="bar">
        <a class="brand" href={href([])}>
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <rect width="24" height="24" rx="6" />
            <path d="M6.5 12.5l4 4 7-8.5" />
          </svg>
          Ticketproof
        </a>
        <nav class="tabs" aria-label="Sections">
          {offered.map((section) => (
            <a href={href([section.name])} aria-current={section.name === name ? 'page' : undefined}>
              {section.label}
            </a>
          ))}
        </nav>
        <div class="row account">
          {session && <span class="quiet">{session.caller.name}</span>}
          {session && (
            <button type="button" onClick={leave}>
              Sign out
            </button>
          )}
          {!session && name === 'verify' && (
            <a class="button" href={href([])}>
              Sign in
            </a>
          )}
        </div>
      </header>
      <main class="stack">
        {session || name === 'verify'
          ? pageFor(
              address,
              offered.find((it) => it.name === name),
            )
          : gate}
      </main>
    </SessionContext.Provider>
  );
}
