import * as z from 'zod';
import { failureCodes } from '../core/failure.ts';
import { Act } from './facts.ts';

export const Scope = z.enum(['ask', 'audit', 'admin']);
export type Scope = z.infer<typeof Scope>;

export const Caller = z.object({ name: z.string(), scopes: z.array(Scope) });
export type Caller = z.infer<typeof Caller>;

export const holds = ({ scopes }: Caller, scope: Scope): boolean =>
  scopes.includes(scope) || scopes.includes('admin');

export const TokenView = Caller.extend({ id: z.string(), created: Act, revoked: Act.optional() });
export type TokenView = z.infer<typeof TokenView>;

/** RFC 9457. */
export const Problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.number(),
  code: z.enum(failureCodes),
  fault: z.string(),
  detail: z.string(),
  request_id: z.string().optional(),
});
export type Problem = z.infer<typeof Problem>;
