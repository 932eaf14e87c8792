// One question of a preview. A job is a chain of these, so real asks get their turn at the model in between.
import { type Basis, generate } from '../answers/generate.ts';
import { sameJson } from '../core/bytes.ts';
import { asFailure, Failure, isFailure } from '../core/failure.ts';
import type { Model, Uses } from '../core/ports.ts';
import { currentTemplate } from '../core/prompt.ts';
import { checkGrounding } from '../grounding/check.ts';
import { wordingOf } from '../grounding/revision.ts';
import type { Outcome, PreviewChange } from '../shapes/policies.ts';
import { backoffMs, dueAfter } from '../store/owed.ts';
import { getPreview, type PreviewJob, resultKey, updatePreview } from '../store/previews.ts';
import { getRecord } from '../store/records.ts';
import { loadSides } from './preview-plan.ts';

export type StepPorts = Uses<'table' | 'previews' | 'model' | 'queues' | 'retryMs' | 'log'>;

type Aspects = Record<PreviewChange['differs'][number], unknown>;

const attemptsPerQuestion = 3;
const clip = (text: string, length: number): string => text.slice(0, length).toWellFormed();

async function outcomeOf(model: Model, basis: Basis, question: string): Promise<[Outcome, Aspects]> {
  let text: string;
  try {
    // At temperature 0, the two sides differ as little as they can for any reason but the edit.
    ({ text } = await generate(model, basis, question, { temperature: 0 }));
  } catch (error) {
    if (!isFailure(error, 'model_incomplete', 'prompt_too_long')) throw error;
    const failed = { status: 'failed' as const, figures: [], passages: [] };
    return [{ ...failed, text: error.message, hold_reasons: [] }, failed];
  }
  const { holdReasons, figures, passages } = checkGrounding({
    question,
    text,
    ...basis,
    style: basis.prompt.style,
  });
  const status = holdReasons.length ? 'held' : 'answered';
  // Repeating the customer's own figure, or not, is rewording.
  const echoed = checkGrounding({ question, text: question, ...basis, style: basis.prompt.style }).figures;
  const shown = {
    figures: [...figures.values()].slice(0, 50),
    passages: passages.map((it) => clip(it, 500)),
  };
  return [
    { status, text, hold_reasons: holdReasons, ...shown },
    {
      status,
      figures: [...figures.keys()].filter((key) => !echoed.has(key)).sort(),
      passages: passages.map(wordingOf).sort(),
    },
  ];
}

/** Returns whether the question's outcome differs under the draft. */
async function tryCase(
  ports: StepPorts,
  job: PreviewJob,
  ref: PreviewJob['cases'][number],
): Promise<boolean> {
  const { table } = ports;
  // A placeholder first, then the record: an erasure either shows in the record or removes the placeholder.
  const key = resultKey(job.id, ref);
  const placeholder = (await table.put(key)) ?? (await table.get(key));
  const question = (await getRecord(table, ref))?.words?.question;
  if (!question || !placeholder) return false;

  const [{ current, draft, style }, model] = await Promise.all([
    loadSides(ports.previews, job.id),
    ports.model.describe(),
  ]);
  const basis: Basis = { documents: current, model, prompt: { template: currentTemplate, style } };
  const drafted = current.map((document) => (document.uri === draft.uri ? draft : document));
  const [before, was] = await outcomeOf(ports.model, basis, question);
  const [after, is] = await outcomeOf(ports.model, { ...basis, documents: drafted }, question);

  if (before.status === 'failed' && after.status === 'failed') {
    throw new Failure('model_incomplete', 'The model finished neither side, so there is nothing to compare.');
  }
  const differs = (['status', 'figures', 'passages'] as const).filter(
    (aspect) => !sameJson(was[aspect], is[aspect]),
  );
  if (differs.length === 0) return false;
  const change: PreviewChange = { ...ref, question, differs, current: before, draft: after };
  return !!(await table.put({ ...key, change }, placeholder.rev));
}

export async function stepPreview(ports: StepPorts, id: string): Promise<void> {
  const { table, retryMs } = ports;
  const job = await getPreview(table, id);
  const ref = job.cases[job.done];
  if (job.status !== 'running' || !ref || job.busy_until > Date.now()) return;

  // A duplicate message must not spend model calls beyond the cap. This outlasts the function.
  const busy_until = Date.now() + 120 * retryMs + Math.random();
  const taken = await updatePreview(table, job, (current) =>
    current.rev === job.rev ? { ...current, busy_until, due: dueAfter(retryMs, busy_until) } : undefined,
  );
  if (taken.busy_until !== busy_until) return;

  let delay = 0;
  let progress: Partial<PreviewJob>;
  try {
    const changed = (await tryCase(ports, job, ref)) ? [...job.changed, ref] : job.changed;
    const done = job.done + 1;
    progress = { changed, done, attempts: 0, status: done < job.cases.length ? 'running' : 'done' };
  } catch (error) {
    ports.log.failure('preview_step_failed', error, { preview: id });
    const { kind, code } = asFailure(error);
    const attempts = job.attempts + 1;
    delay = backoffMs(retryMs, job.attempts);
    const again = kind.retryAfter && attempts < attemptsPerQuestion;
    progress = again
      ? { attempts }
      : { status: 'failed', detail: `It stopped on ${code}. \`doctor\` may say why.` };
  }
  const next = await updatePreview(table, taken, (current) =>
    current.busy_until === busy_until
      ? { ...current, ...progress, busy_until: 0, due: dueAfter(retryMs, Date.now() + delay) }
      : undefined,
  );
  if (next.status === 'running') await ports.queues.send('answerer', { preview: id }, delay);
}
