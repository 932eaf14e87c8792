import { App } from 'aws-cdk-lib';
import { bundleConsole, bundleFunctions } from './bundle.ts';
import { stackFromContext } from './stack.ts';

await Promise.all([bundleFunctions(), bundleConsole()]);
try {
  const app = new App();
  stackFromContext(app);
  app.synth();
} catch (error) {
  console.error(
    `${(error as Error).message}\nSettings go in cdk.json's "context", or on the command line as -c name=value.`,
  );
  process.exitCode = 1;
}
