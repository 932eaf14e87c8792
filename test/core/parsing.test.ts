// No input, from a caller, a file or a service, gives an unhandled error.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { routeList } from '../../lib/api/routes.ts';
import { Failure } from '../../lib/core/failure.ts';
import { verifyEvidence } from '../../lib/evidence/report.ts';
import { checkGrounding } from '../../lib/grounding/check.ts';
import { revisionsBetween } from '../../lib/grounding/revision.ts';
import { parseDeclaration } from '../../lib/services/policy-folder.ts';
import { fixture, samples } from '../support/files.ts';
import { product, question } from '../support/product.ts';

const seeded = (numRuns) => ({ seed: 2027, numRuns });

/** Replaces one value somewhere in a JSON text, or splices noise into the text itself. */
const damage = fc.oneof(
  fc.tuple(fc.nat(), fc.jsonValue({ maxDepth: 1 })).map(([place, junk]) => (text) => {
    const [first, ...rest] = text.split(/\n(?=\{)/);
    if (!/^[{[]/.test(first)) return JSON.stringify(junk);
    let count = 0;
    JSON.parse(first, () => void ++count);
    let left = place % count;
    return [JSON.stringify(JSON.parse(first, (_, value) => (left-- === 0 ? junk : value))), ...rest].join(
      '\n',
    );
  }),
  fc.tuple(fc.nat(), fc.string({ unit: 'binary', maxLength: 4 })).map(([place, noise]) => (text) => {
    const at = place % (text.length + 1);
    return text.slice(0, at) + noise + text.slice(at + 2);
  }),
);

let p;
beforeAll(async () => {
  p = await product({ watched: true });
  await p.api.ask('1', question);
});

test('any request', async () => {
  const word = fc.oneof(
    fc.constantFrom(
      '1',
      'refunds',
      '2027-01-31',
      '9999-12-31',
      '0001-01-01',
      '7ZZZZZZZZZZZZZZZZZZZZZZZZZ',
      '-1',
      '__proto__',
    ),
    fc.string({ unit: 'grapheme' }),
  );
  const fields = fc.constantFrom(
    'question',
    'a',
    'b',
    'cursor',
    'limit',
    'from',
    'to',
    'version',
    'records',
    'decision',
    'snapshot_id',
    'model',
    'name',
    'scopes',
  );
  const body = fc.oneof(
    fc.uint8Array(),
    fc.json(),
    fc.dictionary(fields, fc.oneof(word, fc.jsonValue()), { maxKeys: 2 }).map((it) => JSON.stringify(it)),
  );
  const routes = fc.constantFrom(
    ...routeList.filter(([name]) => !['publish', 'erase'].includes(name)).map(([, route]) => route),
  );
  await fc.assert(
    fc.asyncProperty(
      routes,
      word,
      fc.dictionary(fields, word, { maxKeys: 2 }),
      body,
      async ({ method, path }, id, query, sent) => {
        const [search, init] =
          method === 'POST' ? ['', { body: sent }] : [`?${new URLSearchParams(query)}`, {}];
        const response = await p.http(path.replace(/\{\w+\}/, encodeURIComponent(id)) + search, {
          method,
          ...init,
        });
        const text = await response.text();
        expect(response.status < 500 || JSON.parse(text).fault === 'model', text).toBe(true);
      },
    ),
    seeded(600),
  );
});

test.each(['readproofd', 'ollama'])('any reply from %s', async (service) => {
  let ticket = 0;
  await fc.assert(
    fc.asyncProperty(fc.nat(4), damage, async (nth, damaged) => {
      await p.idle();
      const outcomes = [];
      for (const call of [
        () => p.api.ask(`${service}${++ticket}`, question),
        () => p.api.call('replay', { ticket: '1' }),
      ]) {
        let seen = 0;
        p.onCall = (made) => made.service === service && made.from !== 'worker' && seen++ === nth && damaged;
        outcomes.push(
          await call().then(
            () => 'fine',
            ({ code }) => code,
          ),
        );
      }
      expect(outcomes).not.toContain('internal');
    }),
    seeded(50),
  );
});

test('any policies.json', () => {
  fc.assert(
    fc.property(damage, (damaged) => {
      try {
        expect(
          parseDeclaration(Buffer.from(damaged(samples['policies.json'])), 'policies.json').policies.length,
        ).toBeGreaterThan(0);
      } catch (error) {
        expect([error instanceof Failure, error.message]).toEqual([
          true,
          expect.stringMatching(/^policies\.json:\d+:\d+: /),
        ]);
      }
    }),
    seeded(1000),
  );
});

test('any evidence file', async () => {
  const [text, pem] = ['evidence.json', 'key.pem'].map((name) => readFileSync(fixture('v1', name), 'utf8'));
  const files = fc.oneof(
    fc.uint8Array(),
    damage.map((damaged) => Buffer.from(damaged(text))),
  );
  await fc.assert(
    fc.asyncProperty(files, async (file) => {
      if ((await verifyEvidence(file, pem)).verified) expect(JSON.parse(file)).toEqual(JSON.parse(text));
      else expect(Buffer.from(text).equals(file)).toBe(false);
    }),
    seeded(400),
  );
});

test('any policy, question and answer: citations and hold reasons point at real text', () => {
  const pieces = fc.constantFrom(
    '30',
    ' days',
    '$',
    '.',
    '\n',
    '\r\n',
    '- ',
    '# ',
    '"',
    'refund ',
    'two ',
    'https://a.com/',
    '](',
    ')',
    '|',
    '🎧',
    'İ',
    '  ',
    ':',
    'May ',
  );
  const prose = fc
    .array(fc.oneof(pieces, fc.string({ unit: 'grapheme', maxLength: 3 })), { maxLength: 30 })
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(prose, prose, prose, (policy, asked, said) => {
      const document = { uri: 'u', content_hash: policy, bytes: Buffer.from(policy), text: policy };
      const text = said + policy;
      const { citations, passages, holdReasons } = checkGrounding({
        question: asked,
        text,
        documents: [document],
        style: null,
      });
      expect(citations.map(({ start, end }) => document.bytes.subarray(start, end).toString())).toEqual(
        passages,
      );
      for (const reason of holdReasons) expect(text.slice(reason.start, reason.end)).toContain(reason.text);
      expect(revisionsBetween(document, document)).toEqual([]);
    }),
    seeded(1000),
  );
});
