import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Client } from '../../lib/api/client.ts';
import { fixture } from '../support/files.ts';
import { product, verifiedExport } from '../support/product.ts';

// Never regenerate the fixture: it stands for what users have stored.
test('records, tokens, history and bundles stored in format 1 open whole', async () => {
  const { record_key, token, items, archive } = JSON.parse(readFileSync(fixture('v1', 'store.json'), 'utf8'));
  const p = await product();
  for (const item of items) await p.putItem(item);
  for (const [key, text] of Object.entries(archive)) writeFileSync(p.objectPath('archive', key), text);
  copyFileSync(fixture('v1', 'key.pem'), join(p.data, 'keys', 'retired.pem'));
  p.secrets({ record: record_key });
  await p.restart();

  const api = new Client({ url: p.url, token });
  expect((await api.call('list', {})).items).toMatchObject([
    { ticket: '1002', status: 'erased', intact: true },
    { ticket: '1001', status: 'answered', intact: true, review: { decision: 'approved' } },
  ]);
  expect(await api.call('replay', { ticket: '1001' })).toMatchObject({
    verified: true,
    record: 'matches_receipt',
  });
  expect((await verifiedExport(api, '1001')).answer).toContain('help@example.com');
  expect((await api.call('recall', { name: 'refunds' })).items).toHaveLength(2);
  expect((await api.call('history', { name: 'refunds' })).items).toHaveLength(2);
});

test('an item in a later format is refused, not misread', async () => {
  const p = await product();
  await p.putItem({ pk: 'TICKET#1', sk: 'ANSWER#01MBBRC7MERQB3PSGTREW9T597', v: 2 });
  await expect(p.api.call('show', { ticket: '1' })).rejects.toThrow(/format 2.*Upgrade/);
});
