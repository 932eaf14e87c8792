import { checkGrounding } from '../../lib/grounding/check.ts';
import { question } from '../support/product.ts';
import { against, printTable, race, range } from './measure.ts';
import { prose } from './policies.ts';

export async function run() {
  const rows = [];
  for (const count of [10, 100]) {
    const documents = range(count).map((n) => {
      const text = prose(1000 * count + n, 10 * 1024);
      return { uri: `${n}`, content_hash: `${count}-${n}`, bytes: Buffer.from(text), text };
    });
    const check = (round) => checkGrounding({ question, text: prose(round, 700), documents, style: null });
    const [[first], [later]] = [await race(1, check), await race(200, check)];
    rows.push([`${10 * count} KB`, first, later, count === 10 ? against('5 ms', later < 5) : '']);
  }
  printTable(['policies', 'unseen', 'seen', 'target'], rows);
}
