// Loads a built bundle as Lambda's Node runtime would, gives it event.json, and writes outcome.json.
// It shares no code with the local stack's shim, so that each is a check on the other.
import { readFileSync, writeFileSync } from 'node:fs';
import { Writable } from 'node:stream';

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

const { handler } = await import(process.argv[2]);
const event = JSON.parse(readFileSync('event.json', 'utf8'));
const context = { awsRequestId: 'invocation', getRemainingTimeInMillis: () => 60_000 };
const result = await (handler[streaming] ? handler(event, stream, context) : handler(event, context));
writeFileSync(
  'outcome.json',
  JSON.stringify({
    node: process.version,
    result,
    contentType,
    ended: stream.writableEnded,
    streamed: Buffer.concat(chunks).toString(),
    peakMb: process.resourceUsage().maxRSS / 1024,
    ms: performance.now(),
  }),
);
// Lambda freezes the process here, so nothing may be left to do.
process.exit(0);
