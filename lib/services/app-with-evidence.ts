import type { SealedPorts } from '../evidence/sealed.ts';
import { type App, openApp } from './app.ts';
import { openSigner } from './kms.ts';
import type { Host } from './runtime.ts';
import { openBuckets } from './s3.ts';

/** The common ports, with those for reading sealed bundles: the buckets, and the keys that verify them. */
export function openAppWithEvidence(host: Host): App & SealedPorts & ReturnType<typeof openBuckets> {
  const app = openApp(host);
  return { ...app, ...openBuckets(app.settings), signer: openSigner(app.settings) };
}
