import { startReadproofd } from '../../lib/local/readproofd.ts';
import { atEnd, scratch, scratchRoot } from './files.ts';
import { background, freePort } from './processes.ts';

export const realReadproofd = process.env.READPROOFD_BIN;
export const goVerifier = process.env.READPROOF_BIN;
export const needsGoVerifier = ({ skip }) => skip(!goVerifier, 'READPROOF_BIN is not set');

/** An empty readproofd: the real one if READPROOFD_BIN is set, and otherwise the stand-in. */
export async function readproofd({ root = scratchRoot, key = 'test-key' } = {}) {
  if (!realReadproofd) {
    const server = await startReadproofd(scratch(), [root], key);
    atEnd(server.close);
    return { ...server, key };
  }
  const address = `127.0.0.1:${await freePort()}`;
  const flags = [
    '--addr',
    address,
    '--data-dir',
    scratch(),
    '--filesystem-root',
    root,
    '--allow-private-sources',
  ];
  const server = background(realReadproofd, flags, { env: { READPROOFD_API_KEY: key } });
  await server.until(() => fetch(`http://${address}/healthz`));
  return { url: `http://${address}`, key, close: server.stop };
}
