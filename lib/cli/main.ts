#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { run } from './run.ts';

// Otherwise V8 optimises fetch's HTTP parser in the background, and a short command waits for that to exit.
setFlagsFromString('--liftoff-only');

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

const exitCode = await run(process.argv.slice(2), process.env);
// Exits once the output is out: a call that a closing stack cut off must not keep the process waiting.
process.stdout.write('', () => process.stderr.write('', () => process.exit(exitCode)));
