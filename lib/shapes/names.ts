import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { limits } from '../core/limits.ts';

const name = '[A-Za-z0-9][A-Za-z0-9._-]{0,63}';
const ulid = '[0-7][0-9A-HJKMNP-TV-Z]{25}';
const nameRule = 'must be 1 to 64 of A-Z a-z 0-9 . _ - and start with a letter or digit';

/** Of a ticket, a policy, a namespace, a tag or a token. */
export const Name = z.string().regex(new RegExp(`^${name}$`), nameRule);
export const Id = z.string().regex(new RegExp(`^${ulid}$`), 'must be an id of 26 characters');
export const AnswerRef = z
  .string()
  .regex(new RegExp(`^${name}(@${ulid})?$`), `${nameRule}, with an optional @<answer_id>`);
export const Hash = z.string().regex(/^sha256:[0-9a-f]{64}$/);

export const Text = z.string().refine((text) => text.isWellFormed(), 'must be valid Unicode');

export const boundedText = (bytes: number): z.ZodString =>
  Text.refine((text) => text.trim() !== '', 'must not be empty').refine(
    (text) => text.length <= bytes && new TextEncoder().encode(text).length <= bytes,
    { error: `is over the limit of ${bytes} bytes`, params: { limit: true } },
  );

export const Question = boundedText(limits.questionBytes);

const Moment = z.union([z.iso.date(), z.iso.datetime({ offset: true })], {
  error: 'must be a date such as 2027-01-31, or a time such as 2027-01-31T09:00:00Z',
});

/** Both ends are inclusive. A date stands for that whole day in UTC. */
export const dateRange = { from: Moment.optional(), to: Moment.optional() };

export const paging = {
  cursor: z.string().max(200).optional(),
  limit: z.coerce.number<number>().int().min(1).max(limits.pageItems).default(25),
};

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

export const page = <Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodNullable<z.ZodString> }> =>
  z.object({ items: z.array(item), next: z.string().nullable() });

/** Each problem with its place, on one line. */
export const explain = (error: z.ZodError): string =>
  error.issues
    .slice(0, 3)
    .map(({ path, message }) => (path.length ? `${toDotPath(path)}: ${message}` : message))
    .join('; ');
