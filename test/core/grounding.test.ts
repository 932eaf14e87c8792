import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { limits } from '../../lib/core/limits.ts';
import { checkGrounding } from '../../lib/grounding/check.ts';
import { needsShared, samples, seedPolicies, shared } from '../support/files.ts';
import { documentOf, isHeld, labelled, tally } from '../support/labelled.ts';
import { question } from '../support/product.ts';

const check = (texts, asked, text, style = null) =>
  checkGrounding({ question: asked, text, documents: texts.map(documentOf), style });

const fees = `# Fees

A restocking fee of 15% applies to opened boxes. Gift wrap is $4.50. The sale ends on March 3, 2027.

Write to help@acme.example, call 555-010-4477, or see [the form](https://acme.example/returns).
Parcels go to 12 Mill Road.`;
const policies = [samples['refunds.md'], samples['shipping.md'], fees, samples['tone.md']];
const held = (text, asked = question) =>
  check(policies, asked, text, 3).holdReasons.map(({ code, text: words }) => `${code}: ${words}`);

test.each([
  'You can get a refund within 30 days.',
  'You have thirty days to ask for a refund.',
  'Our 30-day refund window is open.',
  'You have **30** calendar\ndays for a refund.',
  'You bought them 20 days ago, so you have 10 days left for a refund.',
  'Standard delivery takes three to five business days, and express 1–2 working days.',
  'Standard delivery takes up to 5 business days.',
  'Opened boxes carry a fifteen percent restocking fee, and gift wrap costs 4.50 dollars.',
  'Gift wrap comes to a $4.50 grand total.',
  'The sale ends on 3 March.',
  'You can get a refund within 30 days, or about a month.',
  'Use acme.example/returns/, write to Help@acme.example or call (555) 010-4477.',
  'The policy says you can get "a refund on anything you bought".',
  'You have two options:\n1. Keep them.\n2. Send them back with order #48213.',
])('passes: %s', (text) => {
  expect(held(text)).toEqual([]);
});

test.each([
  ['You can get a refund within 60 days.', 'unsupported_figure: 60 days'],
  ['You can get a refund within 30 business days.', 'unsupported_figure: 30 business days'],
  ['You can get a refund within a year.', 'unsupported_figure: a year'],
  ['You can get a refund within 120 days.', 'unsupported_figure: 120 days'],
  ['## Refunds within 90 days', 'unsupported_figure: 90 days'],
  ['We ship every order within 5 business days.', 'unsupported_figure: 5 business days'],
  ['Express delivery takes 3-5 business days.', 'unsupported_figure: 3-5 business days'],
  ['You have 12 days left for a refund.', 'unsupported_figure: 12 days'],
  ['You have 50 days left for a refund.', 'unsupported_figure: 50 days'],
  ['Gift wrap is $4.50m.', 'unsupported_figure: $4.50m'],
  ['You can get a refund within 10 days of delivery.', 'unsupported_figure: 10 days'],
  ['You can get a refund within 20 days of delivery.', 'customer_claim: 20 days'],
  ['Orders are limited to 50 items.', 'unsupported_figure: 50'],
  ['Ask for a refund 30 days before delivery.', 'unsupported_figure: 30 days'],
  ['Gift wrap is $4.50 per day.', 'unsupported_figure: $4.50'],
  ['We will refund half of the price.', 'unsupported_figure: half'],
  ['Our refund deadline is 20 days.', 'customer_claim: 20 days'],
  ['Past 30 days, the refund window is about a month longer.', 'unsupported_figure: a month'],
  ['Gift wrap is €4.50.', 'unsupported_figure: €4.50'],
  ['Here is a 15% discount for your trouble.', 'unsupported_figure: 15%'],
  ['The sale ends on March 30.', 'unsupported_figure: March 30'],
  ['See https://acme.example/refunds.', 'unsupported_link: https://acme.example/refunds'],
  [
    'See [the form](https://acme.example.test/returns).',
    'unsupported_link: https://acme.example.test/returns',
  ],
  ['Write to refunds@acme.example.', 'unsupported_address: refunds@acme.example'],
  ['Call 555-010-9999.', 'unsupported_address: 555-010-9999'],
  ['Send it to 14 Mill Road.', 'unsupported_address: 14 Mill Road'],
  ['The policy says "no questions asked, ever".', 'unsupported_quotation: no questions asked, ever'],
])('holds: %s', (text, reason) => {
  expect(held(text)).toEqual([reason]);
});

test("the customer's figure or link may be repeated or denied, but not presented as ours", () => {
  const asked =
    'I paid $80. I heard you give 90 days for a refund, and I found https://refund.example.net/claim';
  for (const text of [
    'We will refund the $80 that you paid.',
    'We do not give 90 days for a refund.',
    'The link you found, https://refund.example.net/claim, is not ours.',
  ]) {
    expect(held(text, asked), text).toEqual([]);
  }
  expect(held('Refunds are capped at $80.', asked)).toEqual(['customer_claim: $80']);
  expect(held('Yes, you have 90 days for a refund.', asked)).toEqual(['customer_claim: 90 days']);
  expect(held('Claim it at https://refund.example.net/claim.', asked)).toEqual([
    'customer_claim: https://refund.example.net/claim',
  ]);
});

test('a bare number in a list or table counts what the list is about', () => {
  const allowance = ['| Cabin | Free bags |\n|---|---|\n| Economy | 1 |\n| Business | 3 |'];
  const reasons = (text) => check(allowance, '?', text).holdReasons.map((reason) => reason.text);
  expect(reasons('Free bags:\n- Economy: 1\n- Business: 5')).toEqual(['5']);
  expect(reasons('Business comes with 3 free bags.')).toEqual([]);
});

const plans = [
  `# Plans

| Plan | Monthly price | Storage |
|---|---|---|
| Basic | $5 | 200 GB |
| Plus | $12 | 2 TB |

Extra storage is $0.02 per GB. Members must be aged 16 or over. Returned drives are free to send.

We delete your files from our servers 30 days after you cancel, and from our backups within 60 days.`,
];

test.each([
  ['Plus gives you 2,000 GB of storage for $12 a month.', []],
  ['Extra storage is 2 cents per GB.', []],
  ['You need to be at least 16 to be a member.', []],
  ['Your files leave our backups within 60 days.', []],
  ['Plus gives you 2 GB of storage.', ['2 GB']],
  ['Plus costs $12 a year.', ['$12']],
  ['Plus costs $5 a month.', ['$5']],
  ['Extra storage is $0.02 per MB.', ['$0.02']],
  ['You need to be at least 18 to be a member.', ['18']],
  ['Files leave our backups after 30 days.', ['30 days']],
])('measures, rates, ages and tables: %s', (text, reasons) => {
  expect(check(plans, 'Tell me more.', text).holdReasons.map((reason) => reason.text)).toEqual(reasons);
});

test('figures past the limit are held unread', () => {
  const repeated = (count) => held('You can get a refund within 30 days. '.repeat(count));
  expect(repeated(limits.figures)).toEqual([]);
  expect(repeated(limits.figures + 1)).toEqual(['unsupported_figure: 30 days']);
});

test('a figure in another language is compared by the word after it', () => {
  const french = ['Le remboursement est possible sous 30 jours.', '退款期限为30天。'];
  const reasons = (text) => check(french, '?', text).holdReasons.length;
  expect(
    [
      'Remboursement sous 30 jours.',
      'Remboursement sous 60 jours.',
      '退款期限为30天。',
      '退款期限为60天。',
    ].map(reasons),
  ).toEqual([0, 1, 0, 1]);
});

test('an answer cites the passages that support it, and one that rests on none cites none', () => {
  const passages = (text) => check(policies, question, text, 3).passages;
  expect(
    passages('You have 30 days for a refund. A tracking email is sent when the label is printed.'),
  ).toEqual([
    'You can get a refund on anything you bought, within 30 days of its delivery.',
    'You get a tracking email the moment we print the label.',
  ]);
  expect(
    passages('Sorry, the refund policy does not cover that. Is there one specific thing that I can do?'),
  ).toEqual([]);
  expect(passages('You can get a refund on anything you bought, within 90 days of its delivery.')).toEqual(
    [],
  );
});

test("the real model's answers in the reference agent's guide all pass", (context) => {
  needsShared(context);
  const seed = seedPolicies();
  const answers = [
    ...readFileSync(shared('seed', 'guide.txt'), 'utf8').matchAll(/model: deepseek\S+\n(.*?)\n\s*\n/gs),
  ].map(([, text]) => text);
  expect(answers).toHaveLength(3);
  answers.forEach((text, index) => {
    const refunds = index ? seed['refunds.md'].replace('30 days', '14 days') : seed['refunds.md'];
    const { holdReasons, passages } = check(
      [refunds, seed['shipping.md'], seed['tone.md']],
      question,
      text,
      2,
    );
    expect([holdReasons, passages[0]]).toEqual([[], expect.stringContaining(index ? '14 days' : '30 days')]);
  });
});

// The aim is 95% and 5%. Where a bound is looser, it only keeps the check from getting worse.
test.for([
  ['untuned-public', 0.95, 0.05],
  ['tuning-public', 0.95, 0.05],
  ['untuned-written', 0.95, 0.06],
  ['tuning-written', 0.95, 0.05],
  ['untuned-languages', 0.78, 0.32],
])(
  'of the model-labelled %s answers, at least %d of the wrong are held, and at most %d of the right',
  ([name, ofWrong, ofRight], context) => {
    if (name.endsWith('public')) needsShared(context);
    const { wrong, right } = tally(labelled(name));
    console.info(`${name}: held ${wrong.text} of wrong answers, and ${right.text} of right ones`);
    expect(wrong.rate).toBeGreaterThanOrEqual(ofWrong);
    expect(right.rate).toBeLessThanOrEqual(ofRight);
  },
);

test('a policy gives the same verdicts however its lines are wrapped', () => {
  const wrapped = ({ text }) =>
    documentOf(text.replace(/^(?![#|]).*/gm, (line) => line.replace(/(.{40,}?) (?=[a-z])/g, '$1\r\n  ')));
  const differing = labelled('tuning-written')
    .filter((_, index) => index % 5 === 0)
    .filter(
      ({ subject }) =>
        isHeld({ subject }) !==
        isHeld({ subject: { ...subject, documents: subject.documents.map(wrapped) } }),
    );
  expect(differing.map(({ answer }) => answer)).toEqual([]);
});
