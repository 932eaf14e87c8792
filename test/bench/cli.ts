// Each command of the built CLI as a whole process, against a running server.
import { samples } from '../support/files.ts';
import { builtCli, mustExec } from '../support/processes.ts';
import { question } from '../support/product.ts';
import { against, plainNode, printTable, race, range } from './measure.ts';
import { served } from './served.ts';

const rounds = 7;

export async function run() {
  const files = { ...samples, 'refunds.md': samples['refunds.md'].replace('30', '60') };
  const server = await served({ files });
  const { api, cwd, folder } = server;
  // The model says 30 days, so these are held, for `review` to decide.
  for (const n of range(rounds)) await api.ask(`held${n}`, question);
  await api.call('publish', { name: 'refunds' }, Buffer.from(samples['refunds.md']));
  await api.ask('1', question);
  await server.archived('1');

  const commands = `setup; show 1; list; replay 1; diff held0 1; evidence 1 --with-content --out e.json;
    key --out key.pem; verify e.json --key key.pem; policies; history refunds; promote tone; recall refunds;
    publish refunds ${folder}/refunds.md; preview refunds ${folder}/refunds.md; rerun 1; doctor; token list;
    token create t# --scope ask; token revoke t#; review held# --approve; erase held#; ask a# refund?;
    export --from 2100-01-01 --out none.jsonl; import none.jsonl`.split(/;\s*/);
  const node = (...args) => mustExec(process.execPath, args, { cwd, env: plainNode });
  const rows = [['bare Node', ...(await race(rounds, () => node('-e', '')))]];
  for (const command of commands) {
    const [time] = await race(rounds, (n) => node(builtCli, ...command.replace('#', n).split(' ')));
    rows.push([/^(token )?\w+/.exec(command)[0], time, against('300 ms', time < 300)]);
  }
  printTable(['command', 'whole process', 'target'], rows);
}
