import { expect, test } from 'vitest';
import committed from '../../lib/grounding/weights.json' with { type: 'json' };
import { examplesOf, fit } from '../fit/fit.ts';
import { needsShared } from '../support/files.ts';
import { labelled } from '../support/labelled.ts';

test("the grounding check's weights are those that `npm run fit` gives, from the tuning answers alone", (context) => {
  needsShared(context);
  const fitted = fit(examplesOf([...labelled('tuning-public'), ...labelled('tuning-written')]));
  // Rounding, and the cut-off for small weights, may fall the other way on another processor.
  const differing = Object.entries(fitted).flatMap(([kind, weights]) =>
    Object.keys({ ...weights, ...committed[kind] }).filter(
      (sign) => Math.abs((weights[sign] ?? 0) - (committed[kind][sign] ?? 0)) > 0.07,
    ),
  );
  expect(differing).toEqual([]);
});
