import { Failure } from '../core/failure.ts';
import type { Uses } from '../core/ports.ts';
import { buildMessages, buildRequest } from '../core/prompt.ts';
import { checkGrounding } from '../grounding/check.ts';
import type { Rerun } from '../shapes/answers.ts';
import { refOf } from '../shapes/record.ts';
import { findFinished, requireIntact } from '../store/records.ts';
import { complete, cutOff, generate } from './generate.ts';
import { type RecordedPorts, recordedDocuments } from './recorded.ts';

/** Sends an answer's request again. Another model gets the same messages, in a window that suits it. */
export async function rerun(
  ports: RecordedPorts & Uses<'table' | 'keyring' | 'model'>,
  ref: string,
  modelName: string | undefined,
): Promise<Rerun> {
  const record = await findFinished(ports.table, ref);
  requireIntact(await ports.keyring(), record);
  const { words, facts } = record;
  const { prompt, model: used } = facts;
  if (!words?.text)
    throw new Failure('erased', `${refOf(record)} is erased, so its question cannot be asked again.`);
  if (!prompt || !used.options)
    throw new Failure('conflict', `${refOf(record)} was imported: its request is unknown.`);

  const { question } = words;
  const [{ documents }, model] = await Promise.all([
    recordedDocuments(ports, record),
    ports.model.describe(modelName ?? used.name),
  ]);
  const text =
    model.digest === used.digest && model.name === used.name
      ? await complete(
          ports.model,
          buildRequest(buildMessages(prompt, documents, question), used, used.options),
          {},
        )
      : (
          await generate(ports.model, { documents, prompt, model }, question, {
            temperature: used.options.temperature,
          })
        ).text;
  if (!text) throw cutOff();

  const { holdReasons } = checkGrounding({ question, text, documents, style: prompt.style });
  return {
    ticket: record.ticket,
    answer_id: record.answer_id,
    question,
    original: {
      model: used.name,
      model_digest: used.digest,
      text: words.text,
      status: facts.status,
      hold_reasons: words.hold_reasons ?? [],
    },
    rerun: {
      model: model.name,
      model_digest: model.digest,
      text,
      status: holdReasons.length ? 'held' : 'answered',
      hold_reasons: holdReasons,
    },
  };
}
