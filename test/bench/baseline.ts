// The reference agent's calls, in its order. It pays for no server, token or signature of its own.
import { createHash } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../support/files.ts';

export function baseline({ url, key, ollamaUrl, uris }) {
  const log = join(scratch(), 'tickets.jsonl');
  async function call(path, body) {
    const init = body && { method: 'POST', body: JSON.stringify(body) };
    const response = await fetch(`${url}/v1/${path}`, {
      ...init,
      headers: { authorization: `Bearer ${key}` },
    });
    if (!response.ok) throw new Error(`${path} answered ${response.status}`);
    return JSON.parse((await response.text()) || 'null');
  }
  const decoded = ({ content }) => Buffer.from(content, 'base64');
  const find = (ticket) =>
    readFileSync(log, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .findLast((record) => record.ticket === ticket);

  /** Returns the manifest. Without `between`, this is the least that any ask must wait for. */
  async function run(ticket, between = async () => {}) {
    const run_id = `ticket-${ticket}`;
    await call('runs', { run_id });
    const texts = [];
    for (const uri of uris) texts.push(`${decoded((await call('runs/mount', { run_id, uri })).resolve)}`);
    await between(texts);
    return call('runs/commit', { run_id });
  }

  async function replayed(target) {
    const { entries } = await call(`replay?target=${target}`);
    return entries.map((entry) => ({
      ...entry,
      hash: createHash('sha256').update(decoded(entry)).digest('hex'),
    }));
  }

  return {
    log,
    find,
    run,
    async ask(ticket, question) {
      let answer;
      const { manifest_id, entries } = await run(ticket, async (texts) => {
        const messages = [{ role: 'user', content: texts.join('\n') + question }];
        const reply = await fetch(`${ollamaUrl}/api/chat`, {
          method: 'POST',
          body: JSON.stringify({ messages }),
        });
        answer = (await reply.text()).slice(0, 200);
      });
      appendFileSync(log, `${JSON.stringify({ ticket, question, answer, manifest_id, entries })}\n`);
    },
    async replay(ticket) {
      for (const { uri } of await replayed(find(ticket).manifest_id)) await call('resolve', { uri });
    },
    diff: (a, b) => call(`diff?a=${find(a).manifest_id}&b=${find(b).manifest_id}`),
    async evidence(ticket) {
      const manifest = await call(`manifests?target=${find(ticket).manifest_id}`);
      const parts = [await replayed(manifest.manifest_id)];
      for (const { snapshot_id } of manifest.entries) parts.push(await call(`snapshots?id=${snapshot_id}`));
      for (const { uri } of manifest.entries) parts.push(await call(`resources/get?uri=${uri}`));
      return JSON.stringify(parts);
    },
  };
}
