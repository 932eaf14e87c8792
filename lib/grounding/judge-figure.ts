// Decides whether the policies, or the customer, account for one figure in an answer.
import type { HoldCode } from '../shapes/facts.ts';
import { type Account, accountsOf } from './accounts.ts';
import type { Claim } from './claims.ts';
import { roundsTo } from './comparing.ts';
import { approximates } from './framing.ts';
import type { Found } from './library.ts';
import type { Ranked } from './ranking.ts';
import { framed, type Mention } from './reading.ts';
import fitted from './weights.json' with { type: 'json' };

export type Verdict = { support?: Found; isProse?: boolean } | { hold: HoldCode };
export type Weights = Record<Account['kind'], Record<string, number>>;

/** What the signs must add up to. At 0 an account is as likely false as true; holding is the safer mistake. */
const enough = 0.8;

const supportedBy = (basis?: Ranked<Mention>): Verdict => ({
  support: basis && { document: basis.document, sentence: basis.item.sentence },
});

/** The cases that need no weighing. */
export function settled({ ours, fellows, restated }: Claim): Verdict | undefined {
  // A whole sentence, word for word. A list item is not whole: it leans on its lead-in.
  const quoted = restated.find(
    ({ item: { sentence } }) => sentence.leadIns.length === 0 && sentence.plain === ours.sentence.plain,
  );
  if (quoted) return supportedBy(quoted);
  // "180 days, or about six months": the exact figure is judged by itself.
  const frame = framed(ours);
  const exact = fellows.filter((it) => it.restated.length && !approximates(framed(it.ours)));
  const rounds = exact.some((it) => roundsTo(ours.figure, it.ours.figure));
  return rounds && approximates(frame) && !/^ (?:longer|more|extra|later)/.test(frame.after) ? {} : undefined;
}

export function judgeFigure(claim: Claim, weights: Weights = fitted): Verdict {
  const verdict = settled(claim);
  if (verdict) return verdict;
  const sound = accountsOf(claim)
    .map((account) => ({ ...account, weight: account.signs.weigh(weights[account.kind]) }))
    .filter(({ weight }) => weight >= enough)
    .sort((a, b) => b.weight - a.weight);
  const [best] = sound;
  if (!best) return { hold: claim.echoes.length ? 'customer_claim' : 'unsupported_figure' };
  if (best.kind === 'prose') return { isProse: true };
  // "Yes, 30 days" repeats the customer and rests on the policy, so it is cited.
  return supportedBy(sound.find(({ basis }) => basis)?.basis);
}
