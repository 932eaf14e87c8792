// Ask, replay, diff and evidence, beside the reference agent's calls on the same servers.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cleanUp } from '../support/files.ts';
import { question } from '../support/product.ts';
import { baseline } from './baseline.ts';
import { against, median, printTable, race, range, ratio, timed } from './measure.ts';
import { policyFolder, prose, refunds } from './policies.ts';
import { served } from './served.ts';

const modelMs = 300;
const targets = { 'ask, beyond the model': 6, replay: 2.5, diff: 2, evidence: 10 };

async function compare(latency, count, size) {
  const rounds = count > 3 ? 6 : 20;
  const ours = await served({ files: policyFolder(count, size), latency, modelMs });
  const { api, upstream } = ours;
  const theirs = baseline({
    ...upstream,
    uris: (await api.call('policies', {})).items.map(({ uri }) => uri),
  });
  const chat = () => fetch(`${upstream.ollamaUrl}/api/chat`, { method: 'POST', body: '{"messages":[]}' });
  const [modelFirst, model] = await race(5, chat, async () => (await chat()).text());

  /** Ours, then theirs. Sealing has a machine of its own when deployed, so here it is waited out. */
  async function ask(ticket) {
    const time = await timed(() => api.ask(ticket, question));
    await ours.archived(ticket);
    return [time - model, (await timed(() => theirs.ask(ticket, question))) - model];
  }
  async function asks(prefix, times, before) {
    const pairs = [];
    for (const round of range(times)) {
      before?.(round);
      pairs.push(await ask(`${prefix}${round}`));
    }
    return [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  }
  const edit = (file, text) => (round) => writeFileSync(join(ours.folder, file), text(round + 1));

  const first = { 'ask, beyond the model': await ask('first') };
  const later = { 'ask, beyond the model': await asks('a', rounds) };
  const afterEdit = {
    first: await asks(
      'first-edited',
      5,
      edit('refunds.md', (n) => refunds(size, n)),
    ),
    last: await asks(
      'last-edited',
      5,
      edit(`terms${count - 2}.md`, (n) => prose(100 + n, size)),
    ),
  };
  await asks('b', rounds);

  // Each round is a ticket, or a pair of them, that the operation has not seen.
  const reads = {
    replay: [(n) => api.call('replay', { ticket: `a${n}` }), (n) => theirs.replay(`a${n}`)],
    diff: [(n) => api.call('diff', { a: `a${n}`, b: `b${n}` }), (n) => theirs.diff(`a${n}`, `b${n}`)],
    evidence: [
      (n) => api.call('evidence', { ticket: `b${n}`, content: true }),
      (n) => theirs.evidence(`b${n}`),
    ],
  };
  for (const [name, works] of Object.entries(reads)) {
    first[name] = await race(1, ...works);
    later[name] = await race(rounds - 1, ...works.map((work) => (n) => work(n + 1)));
  }

  const headline = latency === 20 && count === 3 && size === 1024;
  const rows = Object.entries(later).map(([name, [a, b]]) => [
    name,
    a,
    b,
    ratio(b, a),
    ...first[name],
    headline ? against(`${targets[name]}×`, b / a >= targets[name]) : '',
  ]);
  for (const [which, [a, b]] of Object.entries(afterEdit))
    rows.push([`ask, ${which} policy edited`, a, b, ratio(b, a), '', '', against('no slower', a <= b)]);

  if (count > 3) {
    const [whole, , mounts] = await race(
      7,
      (n) => api.ask(`whole${n}`, question),
      (n) => ours.archived(`whole${n}`),
      (n) => theirs.run(`floor${n}`),
    );
    const floor = Math.max(mounts, model);
    const verdict = against(`${ratio(whole, floor)} the floor; 1.1×`, whole <= 1.1 * floor);
    rows.push(['ask, whole, and its floor', whole, floor, '', '', '', verdict]);
  } else {
    const waits = [];
    for (const round of range(10)) {
      const start = performance.now();
      await api.ask(`s${round}`, question, { onDraft: () => (waits[round] ??= performance.now() - start) });
      await ours.archived(`s${round}`);
    }
    const verdict = against('within 15 ms', median(waits) - modelFirst <= 15);
    rows.push(["first text, and the model's own", median(waits), modelFirst, '', '', '', verdict]);
  }
  const title = `${latency} ms away, ${count} × ${size / 1024} KB`;
  printTable([title, 'ours', 'baseline', 'faster', 'first call', 'baseline', 'target'], rows);
}

export async function run() {
  for (const latency of [20, 2])
    for (const count of [3, 30])
      for (const size of [1024, 30 * 1024]) await compare(latency, count, size).finally(cleanUp);
}
