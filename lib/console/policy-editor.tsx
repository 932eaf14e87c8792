import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { utf8 } from '../core/bytes.ts';
import type { PolicyDetail, Published } from '../shapes/policies.ts';
import { go } from './address.ts';
import { Confirm } from './confirm.tsx';
import { useAction } from './loading.ts';
import { Card, Field, Problem } from './parts.tsx';
import { whenEditsApply } from './policies-page.tsx';
import { PreviewResults } from './preview-results.tsx';
import { useSession } from './session.ts';
import { WordDiff } from './word-diff.tsx';

interface Props {
  policy: PolicyDetail;
  preview: string | undefined;
  changed(result: Published): void;
}

export function PolicyEditor({ policy, preview, changed }: Props): JSX.Element {
  const { api } = useSession();
  const { name } = policy;
  // A text area has only one kind of line end.
  const newest = (policy.content ?? '').replaceAll('\r\n', '\n');
  // A draft survives a reload or a look at another view. It belongs to the text that it started from.
  const storageKey = `draft ${policy.uri} ${policy.newest_hash}`;
  const [draft, setDraft] = useState(sessionStorage.getItem(storageKey) ?? newest);
  const { busy, error, run } = useAction();
  const edit = (text: string): void => {
    setDraft(text);
    sessionStorage.setItem(storageKey, text);
  };
  const startPreview = async (): Promise<void> => {
    const { id } = await api.call('startPreview', { name }, utf8(draft));
    go(['policies', name, 'edit'], { preview: id });
  };
  const publish = async (): Promise<void> => {
    changed(await api.call('publish', { name }, utf8(draft)));
    sessionStorage.removeItem(storageKey);
    go(['policies', name]);
  };
  const edits = useMemo(() => <WordDiff before={newest} after={draft} />, [newest, draft]);
  return (
    <>
      <div class="columns">
        <Card>
          <Field label="Draft">
            <textarea
              class="document"
              rows={14}
              dir="auto"
              value={draft}
              onInput={(event) => edit(event.currentTarget.value)}
            />
          </Field>
          <Problem error={error} />
          <div class="row">
            <button type="button" disabled={busy} onClick={() => run(startPreview)}>
              Preview on recent questions
            </button>
            {policy.source === 'hosted' ? (
              <Confirm
                label="Publish"
                style="primary"
                question={`Publish this draft of ${name}?`}
                disabled={draft === newest}
                act={publish}
              >
                {whenEditsApply(policy)}
              </Confirm>
            ) : (
              <span class="quiet">To publish, change it at its {policy.source} source.</span>
            )}
          </div>
        </Card>
        <Card title="Your edits">{draft === newest ? <p class="quiet">None yet.</p> : edits}</Card>
      </div>
      {preview && <PreviewResults id={preview} />}
    </>
  );
}
