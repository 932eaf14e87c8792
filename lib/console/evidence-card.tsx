import type { JSX } from 'preact';
import { evidenceFile } from '../evidence/file.ts';
import type { AnswerView } from '../shapes/answers.ts';
import { refOf } from '../shapes/record.ts';
import { download } from './browser.ts';
import { useAction } from './loading.ts';
import { Card, Notice, Problem, When } from './parts.tsx';
import { useSession } from './session.ts';

export function EvidenceCard({ view }: { view: AnswerView }): JSX.Element {
  const { api, can } = useSession();
  const { busy, error, run } = useAction();
  const { state, sealed_at, archived_at } = view.evidence;
  const save = (content: boolean) => (): void =>
    run(async () => {
      const { name, text } = evidenceFile(await api.call('evidence', { ticket: refOf(view), content }));
      download(name, [text]);
    });
  const saveKeys = (): void =>
    run(async () =>
      download(
        'key.pem',
        (await api.call('keys', {})).items.map(({ public_key_pem }) => public_key_pem),
      ),
    );
  const steps: [string, string | undefined][] = [
    ['Recorded', view.at],
    ['Signed', sealed_at],
    ['Archived', archived_at],
  ];
  return (
    <Card title="Evidence">
      {state === 'refused' && (
        <Notice tone="bad">The record failed authentication, so nothing was signed.</Notice>
      )}
      <ol class="steps">
        {steps.map(([label, at]) => (
          <li class={at ? 'done' : undefined}>
            <strong>{label}</strong>
            <span class="quiet">{at ? <When at={at} /> : 'not yet'}</span>
          </li>
        ))}
      </ol>
      <Problem error={error} />
      {can('audit') && (
        <div class="row">
          <button type="button" disabled={busy} onClick={save(true)}>
            Download with text
          </button>
          <button type="button" disabled={busy} onClick={save(false)}>
            Hashes only
          </button>
          <button type="button" disabled={busy} onClick={saveKeys}>
            Public key
          </button>
        </div>
      )}
    </Card>
  );
}
