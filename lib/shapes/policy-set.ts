import * as z from 'zod';
import { limits } from '../core/limits.ts';
import { Name } from './names.ts';

const Filled = z.string().min(1);

const SourceUrl = z.url({ protocol: /^https?$/ }).refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), {
  error: 'must hold no credentials: a URL is copied into every bundle',
});

const DeclaredSource = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('http'),
    http: z.strictObject({ url: SourceUrl, headers: z.record(z.string(), z.string()).optional() }),
  }),
  z.strictObject({
    kind: z.literal('github'),
    github: z.strictObject({ owner: Filled, repo: Filled, path: Filled, ref: Filled.optional() }),
  }),
]);

const Declared = z
  .strictObject({
    name: Name,
    freshness: z.enum(['require_fresh', 'allow_stale']).default('require_fresh'),
    max_age_seconds: z.int().positive().optional(),
    tag: Name.optional(),
    role: z.literal('style').optional(),
    file: Filled.optional(),
    source: DeclaredSource.optional(),
  })
  .superRefine((policy, context) => {
    const refuse = (field: string, message: string): void =>
      context.addIssue({ code: 'custom', path: [field], message });
    const stale = policy.freshness === 'allow_stale';
    if (stale && !policy.max_age_seconds) {
      refuse('freshness', 'allow_stale needs max_age_seconds, or readproofd keeps a bad copy for good');
    }
    if (!stale && policy.max_age_seconds) refuse('max_age_seconds', 'goes only with allow_stale');
    if (stale && policy.tag) refuse('tag', 'cannot go with allow_stale: promote would take a stale copy');
    if (policy.file && policy.source) refuse('source', 'cannot go with file: give one of them');
  });

/** policies.json. */
export const Declaration = z
  .strictObject({
    version: z.literal(1).optional(),
    namespace: Name,
    policies: z
      .array(Declared)
      .min(1, 'needs at least one policy')
      .max(limits.policies, `is over the limit of ${limits.policies} policies`),
  })
  .superRefine(({ policies }, context) => {
    policies.forEach((policy, index) => {
      const before = policies.slice(0, index);
      const refuse = (field: string, message: string): void =>
        context.addIssue({ code: 'custom', path: ['policies', index, field], message });
      if (before.some(({ name }) => name === policy.name)) refuse('name', `"${policy.name}" is used twice`);
      if (policy.role && before.some(({ role }) => role)) refuse('role', 'only one policy can be the style');
    });
  });
export type Declaration = z.infer<typeof Declaration>;

export type Policy = z.infer<typeof Declared> & { uri: string };

export interface PolicySet {
  namespace: string;
  /** In mount order. */
  policies: Policy[];
}
