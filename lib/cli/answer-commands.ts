import { Option } from 'commander';
import { Status } from '../shapes/record.ts';
import {
  printDiff,
  printOutcome,
  printQuestion,
  printRecord,
  printReplay,
  printRerun,
  printShown,
} from './print-answers.ts';
import { type Commands, type Paging, type Range, withAnswer, withPaging, withRange } from './program.ts';
import type { Session } from './session.ts';
import { clipped, counted, quote, say, sayNext, table, write } from './terminal.ts';

async function ask(
  session: Session,
  ticket: string,
  words: string[],
  options: { async?: boolean; idempotencyKey?: string },
): Promise<void> {
  const api = await session.api({ setUp: true });
  const question = words.join(' ');
  let streamed = '';
  const onDraft = (text: string): void => {
    if (!streamed) printQuestion(ticket, question);
    write(`${streamed ? '' : '  | '}${text.replace(/\r?\n/g, '\n  | ')}`);
    streamed += text;
  };
  const view = await api
    .ask(ticket, question, { ...options, onDraft: session.json ? undefined : onDraft })
    .finally(() => streamed && say('\n'));
  if (!streamed) return session.print(view, printRecord);
  const text = view.answer ?? view.draft ?? '';
  if (text !== streamed.trim()) {
    say('That was a draft. This is the text that was recorded:', 'yellow');
    quote(text);
    say();
  }
  printOutcome(view);
}

async function list(
  session: Session,
  filter: Range & Paging & { status?: Status; ticket?: string },
): Promise<void> {
  session.print(await (await session.api()).call('list', filter), ({ items, next }) => {
    if (items.length === 0 && !next) return say('No answers.');
    table(
      ['TICKET', 'ANSWER', 'AT', 'STATUS', 'EVIDENCE', 'QUESTION'],
      items.map(({ ticket, answer_id, at, status, intact, evidence, question }) => [
        ticket,
        answer_id,
        at,
        intact ? status : 'ALTERED',
        evidence.state,
        clipped(question ?? '', 50),
      ]),
    );
    sayNext(next);
  });
}

export const answerCommands: Commands = (program, act) => {
  program
    .command('ask')
    .description('answer a question')
    .argument('<ticket>', 'a ticket id')
    .argument('<question...>')
    .option('--async', 'return at once, and leave the answer to the queue')
    .option('--idempotency-key <key>', 'a repeat with this key returns the first result')
    .action(act(ask));

  withAnswer(program.command('show').description("a ticket's newest answer")).action(
    act(async (session, ticket: string) => {
      const shown = await (await session.api()).call('show', { ticket });
      session.print(shown, printShown);
      if (!shown.intact || shown.manifest?.matches === false) session.fail();
    }),
  );

  withPaging(withRange(program.command('list').description('answers, newest first')))
    .addOption(new Option('--status <status>').choices(Status.options))
    .option('--ticket <ticket>', 'only the answers on this ticket')
    .action(act(list));

  withAnswer(program.command('replay').description('the policy text that an answer was given')).action(
    act(async (session, ticket: string) => {
      const replay = await (await session.api()).call('replay', { ticket });
      session.print(replay, printReplay);
      if (!replay.verified) session.fail();
    }),
  );

  program
    .command('diff <a> <b>')
    .description('what differed between two answers')
    .action(
      act(async (session, a: string, b: string) =>
        session.print(await (await session.api()).call('diff', { a, b }), printDiff),
      ),
    );

  const review = withAnswer(program.command('review').description('decide on a held answer'))
    .addOption(new Option('--approve', 'release it').conflicts('reject'))
    .option('--reject', 'keep it back for good');
  review.action(
    act(async (session, ticket: string, { approve, reject }: { approve?: boolean; reject?: boolean }) => {
      if (!approve && !reject) review.error('error: give --approve or --reject');
      const decision = approve ? 'approve' : 'reject';
      session.print(await (await session.api()).call('review', { ticket, decision }), printRecord);
    }),
  );

  withAnswer(program.command('rerun').description("send an answer's request to a model again"))
    .option('--model <name>', 'another model to try')
    .action(
      act(async (session, ticket: string, { model }: { model?: string }) =>
        session.print(await (await session.api()).call('rerun', { ticket, model }), printRerun),
      ),
    );

  program
    .command('erase <ticket>')
    .description('erase the words of every answer on a ticket, for good')
    .action(
      act(async (session, ticket: string) =>
        session.print(await (await session.api()).call('erase', { ticket }), ({ answers }) =>
          say(
            `Erased the words of ${counted(answers, 'answer')} on ticket ${ticket}. Receipts and policy text remain.`,
          ),
        ),
      ),
    );
};
