import { generateKeyPairSync, sign } from 'node:crypto';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { hashOf } from '../../lib/core/bytes.ts';
import { buildMessages } from '../../lib/core/prompt.ts';
import { merkleRoot } from '../../lib/evidence/merkle.ts';
import { verifyEvidence } from '../../lib/evidence/report.ts';
import { blocksOf } from '../support/docs.ts';
import { fixture } from '../support/files.ts';
import { saying } from '../support/ollama.ts';
import { bytes, product, question } from '../support/product.ts';

let p;
let pem;
let file;
let bare;
let other;
beforeAll(async () => {
  p = await product({ model: { reply: saying('Refunds are open for 365 days.') } });
  for (const ticket of ['1', '2']) {
    await p.api.ask(ticket, question);
    await p.api.call('review', { ticket, decision: 'approve' });
  }
  pem = (await p.api.call('keys', {})).items[0].public_key_pem;
  file = await p.api.call('evidence', { ticket: '1', content: true });
  bare = await p.api.call('evidence', { ticket: '1' });
  other = await p.api.call('evidence', { ticket: '2', content: true });
});

const verifies = async (evidence, key = pem) => (await verifyEvidence(bytes(evidence), key)).verified;

async function verifiesAfter(change, original = file) {
  const copy = structuredClone(original);
  await change(copy);
  return verifies(copy);
}

const pathsOf = (value, path = []) =>
  typeof value === 'object'
    ? [path, ...Object.keys(value).flatMap((key) => pathsOf(value[key], [...path, key]))]
    : [path];
const at = (value, path) => path.reduce((part, key) => part[key], value);

test('an untouched file passes every check', async () => {
  const { checks } = await verifyEvidence(bytes(file), pem);
  expect(checks.map(({ name, state }) => `${name} ${state}`)).toEqual(
    ['format', 'signature', 'manifest', 'bundle', 'policies', 'words', 'request', 'review'].map(
      (name) => `${name} passed`,
    ),
  );
});

test('the receipt commits to the very bytes that Ollama received', async () => {
  const { receipt } = await verifyEvidence(bytes(file), pem);
  expect(receipt.commitments.request).toBe(
    await hashOf(`${file.predicate.ticket.disclosure.salt}:request:${p.ollama.bodies[0]}`),
  );
});

test('without content, a file verifies, holds no policy or customer text, and says what it does not prove', async () => {
  const report = await verifyEvidence(bytes(bare), pem);
  expect([report.verified, report.not_proved[0]]).toEqual([true, expect.stringContaining('What was asked')]);
  expect(JSON.stringify([bare, report.receipt])).not.toMatch(/content_b64|headphones|365 days|salt/);
});

test('changing any one value fails', async () => {
  for (const original of [file, bare]) {
    for (const path of pathsOf(original).filter((it) => typeof at(original, it) !== 'object')) {
      const value = at(original, path);
      const mutate = ([place, character]) => {
        if (typeof value !== 'string') return typeof value === 'number' ? value + 1 + place : !value;
        const index = place % (value.length + 1);
        return (
          value.slice(0, index) + (value[index] === character ? '~' : character) + value.slice(index + 1)
        );
      };
      const changes = fc.tuple(fc.nat(9999), fc.constantFrom(...'Aa0b+/= \n')).map(mutate);
      const rejected = async (changed) => {
        const set = (copy) => Object.assign(at(copy, path.slice(0, -1)), { [path.at(-1)]: changed });
        expect(await verifiesAfter(set, original), path.join('.')).toBe(false);
      };
      await fc.assert(fc.asyncProperty(changes, rejected), { seed: 4, numRuns: 4 });
    }
  }
});

test('a field added anywhere fails', async () => {
  for (const path of pathsOf(file).filter((it) => at(file, it).constructor === Object)) {
    expect(
      await verifiesAfter((copy) => Object.assign(at(copy, path), { note: 'approved' })),
      path.join('.'),
    ).toBe(false);
  }
  const text = JSON.stringify(file);
  expect(await verifies(text.replace('"answer":', '"answer":"Never.","answer":'))).toBe(false);
  expect(await verifies(text.replace('"source":{', '"source":{"__proto__":{},'))).toBe(false);
});

test('a field dropped anywhere fails, but for the two parts that an export may lack', async () => {
  const passing = [];
  for (const path of pathsOf(file).slice(1)) {
    if (await verifiesAfter((copy) => delete at(copy, path.slice(0, -1))[path.at(-1)]))
      passing.push(path.join('.'));
  }
  expect(passing.sort()).toEqual(['predicate.ticket.disclosure', 'predicate.ticket.review']);
});

test.each([
  ['dropped', (entries) => entries.pop()],
  ['added', (entries) => entries.push({ ...entries[0] })],
  ['repeated at the end, which leaves the root as it was', (entries) => entries.push({ ...entries.at(-1) })],
  ['reordered', (entries) => entries.reverse()],
  [
    'rewritten',
    async ([entry]) =>
      Object.assign(entry, { content_b64: btoa('Ever.'), content_hash: await hashOf('Ever.') }),
  ],
])('an entry %s fails, even with a recomputed root', async (_, change) => {
  expect(await verifiesAfter((copy) => change(copy.predicate.entries))).toBe(false);
  const rerooted = async ({ subject, predicate }) => {
    await change(predicate.entries);
    for (const [position, entry] of predicate.entries.entries()) entry.position = position;
    predicate.merkle.root = await merkleRoot(predicate.entries);
    subject[0].digest.sha256 = predicate.merkle.root;
  };
  expect(await verifiesAfter(rerooted)).toBe(false);
});

test.each(
  [['receipt'], ['review'], ['disclosure'], ['receipt', 'review', 'disclosure']].map((parts) => [parts]),
)("another ticket's %s fails", async (parts) => {
  const swap = ({ predicate }) =>
    parts.map((part) => Object.assign(predicate.ticket, { [part]: other.predicate.ticket[part] }));
  expect(await verifiesAfter(swap)).toBe(false);
});

const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
const strangers = publicKey.export({ format: 'pem', type: 'spki' });

function signedByStranger(part, change = (text) => text) {
  const copy = structuredClone(file);
  const envelope = copy.predicate.ticket[part];
  const body = change(atob(envelope.payload));
  const message = `DSSEv1 ${envelope.payloadType.length} ${envelope.payloadType} ${body.length} ${body}`;
  envelope.payload = btoa(body);
  envelope.signatures[0].sig = sign('sha256', Buffer.from(message), privateKey).toString('base64');
  return copy;
}

test('a review that names another answer fails, though a trusted key signed it', async () => {
  const verdict = (change) => verifies(signedByStranger('review', change), pem + strangers);
  expect([
    await verdict(),
    await verdict((text) => text.replace('"ticket":"1"', '"ticket":"2"')),
    await verdict((text) => text.replace('"name":"manifest_', '"name":"other_')),
  ]).toEqual([true, false, false]);
});

test('a signature by another key passes only where that key is given', async () => {
  const copy = signedByStranger('receipt');
  expect([
    await verifies(copy),
    await verifies(file, strangers),
    await verifies(copy, pem + strangers),
  ]).toEqual([false, false, true]);
});

test('re-indenting, reordering keys, CRLF, a BOM and UTF-16 do not matter', async () => {
  const reversed = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  const text = JSON.stringify(file, reversed, '\t').replaceAll('\n', '\r\n');
  for (const saved of [
    Buffer.from(text),
    Buffer.from(`\ufeff${text}`),
    Buffer.from(`\ufeff${text}`, 'utf16le'),
  ]) {
    expect((await verifyEvidence(saved, pem.replaceAll('\n', '\r\n'))).verified).toBe(true);
  }
});

test('what is not a P-256 public key is refused as such', async () => {
  const { publicKey } = generateKeyPairSync('ed25519');
  for (const key of ['', publicKey.export({ format: 'pem', type: 'spki' })])
    await expect(verifies(file, key)).rejects.toThrow(/not a P-256/);
});

// Never regenerate this file: it is what freezes prompt template 1 and receipt version 1.
test('evidence in the first format, from the first template, still verifies', async () => {
  const { verified, checks } = await verifyEvidence(
    readFileSync(fixture('v1', 'evidence.json')),
    readFileSync(fixture('v1', 'key.pem'), 'utf8'),
  );
  expect([verified, checks.filter(({ state }) => state === 'passed').length]).toEqual([true, 8]);
});

test('the instruction that the format page gives is that of template 1', () => {
  const [system] = buildMessages({ template: 1, style: null }, [], question);
  expect(blocksOf('docs/evidence.md', 'instruction')).toBe(`${system.content}\n`);
});
