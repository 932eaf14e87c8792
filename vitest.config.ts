import { defineConfig } from 'vitest/config';

// Only `core` runs on Node alone. docs/contributing.md says what each of the others needs.
const suites = ['core', 'slow', 'browser', 'localstack', 'ollama', 'package', 'tools'];

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: suites.map((name) => ({
      test: {
        name,
        include: [`test/${name}/**/*.test.ts`],
        testTimeout: name === 'core' ? 90_000 : 900_000,
        hookTimeout: name === 'core' ? 90_000 : 900_000,
        expect: { requireAssertions: true, poll: { timeout: 30_000 } },
        setupFiles: ['test/support/setup.ts'],
        fileParallelism: name === 'core',
        env: {
          AWS_EC2_METADATA_DISABLED: 'true',
          AWS_ACCESS_KEY_ID: 'test',
          AWS_SECRET_ACCESS_KEY: 'test',
          AWS_REGION: 'us-east-1',
          AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
        },
      },
    })),
  },
});
