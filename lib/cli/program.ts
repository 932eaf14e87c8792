// What the groups of commands share.
import { type Command, InvalidArgumentError } from 'commander';
import { policyName } from '../core/document.ts';
import type { Session } from './session.ts';

/** Wraps a command's action, handing it a session, and then its arguments and options. */
export type Act = <Input extends unknown[]>(
  action: (session: Session, ...input: Input) => Promise<void>,
) => (...input: Input) => Promise<void>;

export type Commands = (program: Command, act: Act) => void;

export interface Range {
  from?: string;
  to?: string;
}

export interface Paging {
  cursor?: string;
  limit?: number;
}

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

export const withRange = (command: Command): Command =>
  command
    .option('--from <date>', 'no earlier than this date or time (UTC)')
    .option('--to <date>', 'no later than this');

export const withPaging = (command: Command): Command =>
  command
    .option('--limit <n>', 'rows to a page, up to 100', wholeNumber)
    .option('--cursor <next>', 'where the last page ended');

export const withPolicy = (command: Command): Command =>
  command.argument('<policy>', 'its short name or readproof:// URI', (text) => policyName(text));

export const withAnswer = (command: Command): Command =>
  command.argument('<ticket>', 'a ticket id, or <ticket>@<answer_id>');
