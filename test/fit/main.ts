// Writes the grounding check's weights, and says how they do on tuning answers that were left out of a fit.
import { writeFileSync } from 'node:fs';
import { packagePath } from '../../lib/core/package-root.ts';
import { isHeld, labelled, tally } from '../support/labelled.ts';
import { examplesOf, familyOf, fit } from './fit.ts';

const folds = 5;
const sets = { public: labelled('tuning-public'), written: labelled('tuning-written') };
const examples = examplesOf(Object.values(sets).flat());
writeFileSync(packagePath('lib', 'grounding', 'weights.json'), `${JSON.stringify(fit(examples), null, 2)}\n`);

// A written policy is left out whole. The public ones are too few for that, so runs of their answers are.
const families = [...new Set(sets.written.map(familyOf))];
const foldOf = new Map([
  ...sets.public.map((row, index) => [row, Math.floor(index / 160) % folds]),
  ...sets.written.map((row) => [row, families.indexOf(familyOf(row)) % folds]),
]);
const fits = Array.from({ length: folds }, (_, fold) =>
  fit(examples.filter(({ row }) => foldOf.get(row) !== fold)),
);
for (const [name, rows] of Object.entries(sets)) {
  const { wrong, right } = tally(rows, (row) => isHeld(row, fits[foldOf.get(row)]));
  console.info(
    `${name} policies, left out: held ${wrong.text} of wrong answers, and ${right.text} of right ones`,
  );
}
