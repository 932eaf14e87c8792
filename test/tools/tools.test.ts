// Checks by other people's tools. It needs `cosign`, `jq` and `cfn-lint` on the PATH, and NODE24_BIN.
import { expect, test } from 'vitest';
import { gatewayEvent, invokeBundle } from '../support/bundle.ts';
import { blocksOf } from '../support/docs.ts';
import { scratch } from '../support/files.ts';
import { exec } from '../support/processes.ts';
import { bytes, product, question } from '../support/product.ts';
import { everything, inVpc, synth } from '../support/template.ts';

test('cosign verifies the receipt with the command in the docs, and rejects an altered one', async () => {
  const p = await product();
  await p.api.ask('1001', question);
  const evidence = await p.api.call('evidence', { ticket: '1001' });
  const key = (await p.api.call('keys', {})).items[0].public_key_pem;
  const cosign = () =>
    exec('bash', ['-ec', blocksOf('docs/evidence.md', 'cosign')], {
      cwd: scratch({ '1001.json': bytes(evidence), 'key.pem': key }),
    });
  expect(await cosign()).toMatchObject({ code: 0, err: expect.stringContaining('Verified OK') });
  const { receipt } = evidence.predicate.ticket;
  receipt.payload = btoa(atob(receipt.payload).replace('"1001"', '"1002"'));
  expect((await cosign()).code).toBe(1);
});

test.each([{}, { ...everything, ...inVpc, keyGeneration: 2 }])('cfn-lint finds nothing', async (context) => {
  expect(await exec('cfn-lint', [synth(context).path])).toMatchObject({ code: 0, out: '' });
});

test('the built ask bundle, on Node 24, streams a prelude, eight zero bytes and then the body', async () => {
  const p = await product();
  async function invoke(headers) {
    const event = gatewayEvent('ask', { ticket: '1' }, headers, JSON.stringify({ question }));
    const outcome = await invokeBundle(process.env.NODE24_BIN, 'ask', event, p.settingsOf('ask'));
    expect(outcome).toMatchObject({
      node: expect.stringMatching(/^v24\./),
      contentType: 'application/vnd.awslambda.http-integration-response',
      ended: true,
      rest: [],
    });
    expect(outcome.preludeBytes).toBeLessThan(16_000);
    return outcome.result;
  }

  const Authorization = `Bearer ${p.token}`;
  expect(await invoke({ Authorization, Accept: 'text/event-stream' })).toEqual({
    statusCode: 200,
    headers: expect.objectContaining({ 'content-type': 'text/event-stream' }),
    body: expect.stringMatching(/^(event: draft\ndata: .+\n\n)+event: answer\ndata: .+\n\n$/),
  });
  expect(JSON.parse((await invoke({ Authorization })).body).status).toBe('answered');
  expect(await invoke({ Authorization, Prefer: 'respond-async' })).toMatchObject({
    statusCode: 202,
    headers: { location: expect.stringMatching(/^\/prod\/tickets\/1@/) },
  });
  expect(await invoke(null)).toMatchObject({
    statusCode: 401,
    body: expect.stringContaining('unauthorized'),
  });
  await p.idle();
  expect((await p.api.call('list', {})).items.map(({ evidence }) => evidence.state)).toEqual([
    'archived',
    'archived',
    'archived',
  ]);
});
