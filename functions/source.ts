import { type ApiHandler, apiFunction } from '../lib/api/lambda.ts';
import { Reply } from '../lib/api/reply.ts';
import { sourceAuthenticator } from '../lib/api/source-credential.ts';
import { hashOf, shortHash } from '../lib/core/bytes.ts';
import { Failure } from '../lib/core/failure.ts';
import { publishedKey } from '../lib/policies/policy-set.ts';
import { type Host, openRuntime } from '../lib/services/runtime.ts';
import { openBuckets } from '../lib/services/s3.ts';
import { openSecrets } from '../lib/services/secrets.ts';

export function create(host: Host): ApiHandler {
  const runtime = openRuntime(host);
  const { settings } = runtime;
  const { policies } = openBuckets(settings);
  return apiFunction('source', runtime, sourceAuthenticator(settings, openSecrets(settings)), {
    async source({ name }) {
      const object = await policies.get(publishedKey(name));
      if (!object) throw new Failure('not_found', `Policy "${name}" has not been published. Run \`setup\`.`);
      // readproofd records the ETag as the revision, and an ask holds the bytes to it.
      const etag = `"${shortHash(await hashOf(object.bytes))}"`;
      return new Reply(200, { 'content-type': 'text/markdown', etag }, object.bytes);
    },
  });
}
