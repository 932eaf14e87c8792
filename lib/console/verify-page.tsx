import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { decodeText } from '../core/bytes.ts';
import { limits } from '../core/limits.ts';
import { type Report, verifyEvidence } from '../evidence/report.ts';
import { useLoad } from './loading.ts';
import { Await, Badge, Card, Notice, Title } from './parts.tsx';

function Drop({
  label,
  file,
  choose,
}: {
  label: string;
  file: File | undefined;
  choose(file?: File): void;
}): JSX.Element {
  const dropped = (event: DragEvent): void => {
    event.preventDefault();
    choose(event.dataTransfer?.files[0]);
  };
  return (
    <label
      class={file ? 'drop done' : 'drop'}
      onDragOver={(event) => event.preventDefault()}
      onDrop={dropped}
    >
      <strong>{label}</strong>
      <span class="quiet">{file?.name ?? 'Drop it here, or choose a file'}</span>
      <input type="file" onChange={(event) => choose(event.currentTarget.files?.[0])} />
    </label>
  );
}

const tones = { passed: 'good', failed: 'bad', skipped: 'plain' } as const;

const Findings = ({ verified, checks, proved, not_proved, question, answer }: Report): JSX.Element => (
  <>
    <Notice tone={verified ? 'good' : 'bad'}>
      <strong>{verified ? 'Evidence verified.' : 'Verification failed. This file proves nothing.'}</strong>
    </Notice>
    <div class="columns">
      <Card title="Checks">
        <ul class="rows checks">
          {checks.map(({ name, state, detail }) => (
            <li>
              <Badge tone={tones[state]}>{state}</Badge>
              <span>
                <strong>{name}</strong>: {detail}
              </span>
            </li>
          ))}
        </ul>
      </Card>
      {verified && (
        <Card title="Proved">
          {question && (
            <blockquote class="text" dir="auto">
              {question}
            </blockquote>
          )}
          {answer && (
            <div class="text" dir="auto">
              {answer}
            </div>
          )}
          <ul>
            {proved.map((line) => (
              <li>{line}</li>
            ))}
          </ul>
          <h3>Not proved</h3>
          <ul class="quiet">
            {not_proved.map((line) => (
              <li>{line}</li>
            ))}
          </ul>
        </Card>
      )}
    </div>
  </>
);

async function bytesOf(file: File): Promise<Uint8Array> {
  if (file.size > limits.evidenceBytes)
    throw new Error(`${file.name} is over the limit of ${limits.evidenceBytes} bytes.`);
  return new Uint8Array(await file.arrayBuffer());
}

export function VerifyPage(): JSX.Element {
  const [{ evidence, key, choices }, setFiles] = useState<{ evidence?: File; key?: File; choices: number }>({
    choices: 0,
  });
  const choose =
    (slot: 'evidence' | 'key') =>
    (file?: File): void =>
      setFiles((before) => ({ ...before, [slot]: file, choices: before.choices + 1 }));
  const loaded = useLoad(
    async () =>
      evidence && key ? verifyEvidence(await bytesOf(evidence), decodeText(await bytesOf(key))) : null,
    [choices],
  );
  return (
    <>
      <Title
        text="Verify evidence"
        lead="This runs in your browser, and the files are sent nowhere. Only the key that you give is trusted."
      />
      <div class="columns level">
        <Drop label="Evidence file" file={evidence} choose={choose('evidence')} />
        <Drop label="Public key" file={key} choose={choose('key')} />
      </div>
      <Await loaded={loaded}>{(report) => report && <Findings {...report} />}</Await>
    </>
  );
}
