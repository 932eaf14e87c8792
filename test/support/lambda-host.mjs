// Loads a built bundle as Lambda's Node runtime would, gives it one event, and writes out what it streams.
// It shares no code with the local stack's shim, so that each is a check on the other.
import { writeFileSync } from 'node:fs';
import { Writable } from 'node:stream';

const [bundle, event, outFile] = process.argv.slice(2);
const streaming = Symbol.for('aws.lambda.runtime.handler.streaming');

globalThis.awslambda = {
  streamifyResponse: (handler) => Object.assign(handler, { [streaming]: 'response' }),
  HttpResponseStream: {
    from(stream, prelude) {
      stream.setContentType('application/vnd.awslambda.http-integration-response');
      stream.beforeFirstWrite = (write) => {
        write(Buffer.from(JSON.stringify(prelude)));
        write(new Uint8Array(8));
      };
      return stream;
    },
  },
};

const chunks = [];
let contentType;
const stream = new Writable({
  write(chunk, _, done) {
    if (chunks.length === 0) this.beforeFirstWrite?.((bytes) => chunks.push(bytes));
    chunks.push(chunk);
    done();
  },
});
stream.setContentType = (type) => {
  contentType = type;
};

const { handler } = await import(bundle);
if (!handler[streaming]) throw new Error('the handler does not stream');
await handler(JSON.parse(event), stream, {
  awsRequestId: 'invocation',
  getRemainingTimeInMillis: () => 60_000,
});
writeFileSync(
  outFile,
  JSON.stringify({
    node: process.version,
    contentType,
    ended: stream.writableEnded,
    bytes: Buffer.concat(chunks).toString('base64'),
  }),
);
// Lambda freezes the process here, so nothing may be left to do.
process.exit(0);
