// From a question to a checked answer and its facts, with nothing but the model on the critical path.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { now } from '../core/ids.ts';
import type { Uses } from '../core/ports.ts';
import { currentTemplate } from '../core/prompt.ts';
import { commitRequest, commitWords } from '../evidence/commitments.ts';
import { merkleRoot } from '../evidence/merkle.ts';
import { checkGrounding } from '../grounding/check.ts';
import { indexOf } from '../grounding/library.ts';
import { stylePosition } from '../policies/policy-set.ts';
import type { Entry, Facts, HoldReason } from '../shapes/facts.ts';
import type { PolicySet } from '../shapes/policy-set.ts';
import { noteRoot } from '../store/catalog.ts';
import type { Basis, GenerateOptions } from './generate.ts';
import { headStart } from './head-start.ts';
import { commitRun, mountPolicies, type RunPorts } from './run.ts';

export type ProducePorts = RunPorts & Uses<'model' | 'table'>;

export interface Produced {
  text: string;
  holdReasons: HoldReason[];
  facts: Facts;
  entries: Entry[];
}

// What the last ask found. It is a guess to start the model on, never a reason to skip a mount.
const lastBasis = new WeakMap<PolicySet, Basis>();

export async function produce(
  ports: ProducePorts,
  { ticket, question, salt }: { ticket: string; question: string; salt: string },
  options: GenerateOptions,
): Promise<Produced> {
  const generation = headStart(ports.model, lastBasis.get(ports.set), question, options);
  try {
    // The model's request leaves before any other is built.
    await nextTurn();
    const [run, model] = await Promise.all([
      mountPolicies(ports, ticket, generation.mounted),
      ports.model.describe(),
    ]);
    const { documents, entries } = run;
    const basis: Basis = {
      documents,
      model,
      prompt: { template: currentTemplate, style: stylePosition(ports.set) },
    };
    lastBasis.set(ports.set, basis);

    const meanwhile = async (): Promise<string> => {
      const root = await merkleRoot(entries);
      await noteRoot(ports.table, root, entries, now());
      // A policy at a time, so that the model's stream is read in between.
      for (const document of documents) indexOf(await nextTurn(document));
      return root;
    };
    const [{ text, request }, manifest, merkle_root] = await Promise.all([
      generation.confirm(basis),
      commitRun(ports.readproof, run),
      meanwhile(),
    ]);

    const committing = Promise.all([
      commitWords({ question, answer: text, salt }),
      commitRequest(salt, request),
    ]);
    const { citations, holdReasons } = checkGrounding({
      question,
      text,
      documents,
      style: basis.prompt.style,
    });
    const [words, requestCommitment] = await committing;
    const facts: Facts = {
      status: holdReasons.length ? 'held' : 'answered',
      answered_at: now(),
      imported_at: null,
      manifest_id: manifest.manifest_id,
      run_id: run.id,
      merkle_root,
      model: { name: model.name, digest: model.digest, options: request.options, think: model.think },
      prompt: basis.prompt,
      commitments: { ...words, request: requestCommitment },
      citations,
      hold_codes: [...new Set(holdReasons.map(({ code }) => code))],
    };
    return { text, holdReasons, facts, entries };
  } catch (error) {
    generation.drop();
    throw error;
  }
}
