import { createHash } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { buildBundle, withoutContent } from '../../lib/evidence/bundle.ts';
import { merkleRoot } from '../../lib/evidence/merkle.ts';
import { listen } from '../../lib/local/http.ts';
import { openReadproof } from '../../lib/services/readproof.ts';
import { atEnd, fixture, scratch } from '../support/files.ts';
import { readproofd } from '../support/readproofd.ts';

const recorded = (name) => readFileSync(fixture('readproof', name), 'utf8');
const root = scratch();
const origin = await listen(async (request, response) => {
  if (request.headers.authorization !== 'Bearer source-token') return void response.writeHead(401).end();
  const body = readFileSync(join(root, request.url));
  const etag = `"${createHash('md5').update(body).digest('hex')}"`;
  response.writeHead(200, { 'content-type': 'text/markdown; charset=utf-8', etag }).end(body);
});
atEnd(origin.close);
const server = await readproofd({ root });

const idPattern = /(?:snap|mat|manifest)_[0-9A-Z]{26}/g;
const ids = new Map();
const localized = (text) =>
  text
    .replaceAll('{root}', root)
    .replaceAll('{origin}', origin.url)
    .replace(idPattern, (id) => ids.get(id) ?? id);

/** Pairs each recorded id with the one that stands in its place, one to one. */
function learnIds(expected, actual) {
  if (expected && typeof expected === 'object')
    for (const key in expected) learnIds(expected[key], actual?.[key]);
  else if (`${expected}`.match(idPattern)?.[0] === expected && !ids.has(expected)) {
    expect([...ids.values()]).not.toContain(actual);
    ids.set(expected, actual);
  }
}

const stable = (text) =>
  JSON.parse(text, (key, value) => (/_at(_[ab])?$|^age_seconds$|^error$/.test(key) ? typeof value : value));

test('readproofd answers each step of the recorded transcript', async () => {
  for (const step of JSON.parse(recorded('transcript.json'))) {
    if (step.write) writeFileSync(join(root, step.write), step.base64, 'base64');
    if (step.remove) rmSync(join(root, step.remove));
    if (step.wait_ms) await sleep(step.wait_ms);
    if (!step.request) continue;
    const { method, path, body, without_key } = step.request;
    const response = await fetch(server.url + localized(path), {
      method,
      headers: without_key ? {} : { authorization: `Bearer ${server.key}` },
      body: body && localized(JSON.stringify(body)),
    });
    const text = await response.text();
    const { status, json, text: plain = '' } = step.response;
    expect(response.status, step.name).toBe(status);
    if (json) learnIds(json, JSON.parse(text));
    expect(json ? stable(text) : text, step.name).toEqual(
      json ? stable(localized(JSON.stringify(json))) : plain,
    );
  }
});

test.each([
  'run-a-with-content',
  'run-a-metadata',
  'run-c-with-content',
  'run-empty',
  'run-one',
  'run-twice',
])('our bundle matches the recorded %s field for field', async (name) => {
  const expected = stable(localized(recorded(`bundles/${name}.json`)));
  const client = openReadproof({ endpoint: server.url, apiKey: async () => server.key, timeoutMs: 5000 });
  const bundle = await buildBundle(client, expected.predicate.run_id);
  const ours = stable(JSON.stringify(name.endsWith('with-content') ? bundle : withoutContent(bundle)));
  expect({ ...ours, predicate: { ...ours.predicate, exporter: expected.predicate.exporter } }).toEqual(
    expected,
  );
});

test('the Merkle root disagrees with a recorded bundle exactly where the Go verifier says so', async () => {
  for (const [name, { offline }] of Object.entries(JSON.parse(recorded('verdicts.json')))) {
    const { subject, predicate } = JSON.parse(recorded(`bundles/${name}.json`));
    const agrees = (await merkleRoot(predicate.entries)) === subject[0].digest.sha256;
    expect(agrees, name).toBe(!offline.includes('merkle_root'));
  }
});
