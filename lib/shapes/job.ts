import * as z from 'zod';
import { Id, Name } from './names.ts';

/** A queue message. It only points at work: the table says whether any is still owed. */
export const Job = z.union([z.object({ ticket: Name, answer_id: Id }), z.object({ preview: Id })]);
export type Job = z.infer<typeof Job>;
