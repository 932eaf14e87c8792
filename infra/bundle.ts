// Builds what ships: a bundle for each function, the console's page, and the package's entry points.
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { type BuildOptions, build } from 'esbuild';
import { type FunctionName, functionNames } from '../lib/api/functions.ts';
import { packagePath } from '../lib/core/package-root.ts';

export const forNode = {
  absWorkingDir: packagePath(),
  bundle: true,
  platform: 'node',
  format: 'esm',
  // The SDK's ES modules shake down to far less, and what it imports lazily stays unread.
  mainFields: ['module', 'main'],
  splitting: true,
  // Some dependencies are CommonJS, and expect these two.
  define: { __filename: 'import.meta.url' },
  banner: { js: "import{createRequire as __r}from'node:module';const require=__r(import.meta.url);" },
  legalComments: 'linked',
} satisfies BuildOptions;

/** Returns the source files that are in the bundle. */
export async function bundleFunction(name: FunctionName, folder: string): Promise<string[]> {
  await rm(folder, { recursive: true, force: true });
  const contents = `import { create } from './functions/${name}.ts';
    export const handler = create({ env: process.env, write: (line) => process.stdout.write(line + '\\n') });`;
  const { metafile } = await build({
    ...forNode,
    stdin: { contents, resolveDir: packagePath() },
    outdir: folder,
    entryNames: 'index',
    outExtension: { '.js': '.mjs' },
    target: 'node20',
    minify: true,
    metafile: true,
  });
  return Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
}

/** One file, so that it loads in one request from under any stage path, and works saved to disk. */
export async function bundleConsole(): Promise<void> {
  const compile = async (entry: string): Promise<string> => {
    const options = { bundle: true, minify: true, write: false, format: 'esm', target: 'es2023' } as const;
    return (
      (await build({ ...options, entryPoints: [packagePath('lib', 'console', entry)] })).outputFiles[0]
        ?.text ?? ''
    );
  };
  const [page, style, script] = await Promise.all([
    readFile(packagePath('lib', 'console', 'index.html'), 'utf8'),
    compile('styles/main.css'),
    compile('main.tsx'),
  ]);
  const html = page
    .replace('</head>', () => `<style>${style}</style></head>`)
    .replace('</body>', () => `<script type="module">${script}</script></body>`);
  await mkdir(packagePath('dist'), { recursive: true });
  await writeFile(packagePath('dist', 'console.html'), html);
}

export async function bundleFunctions(): Promise<void> {
  await Promise.all(
    functionNames.map((name) => bundleFunction(name, packagePath('dist', 'functions', name))),
  );
}

export async function bundlePackage(): Promise<void> {
  const shared = {
    ...forNode,
    target: 'node20',
    external: ['aws-cdk-lib', 'constructs', 'dynalite', 'classic-level', 'abstract-level'],
  };
  await Promise.all([
    build({ ...shared, entryPoints: { main: 'lib/cli/main.ts' }, outdir: 'dist/cli', minify: true }),
    build({ ...shared, entryPoints: { cdk: 'infra/ticketproof.ts' }, outdir: 'dist' }),
    // These two import nothing of Node's, so that a bundler can take them to a browser.
    build({
      ...shared,
      entryPoints: { client: 'lib/api/client.ts', verify: 'lib/evidence/report.ts' },
      outdir: 'dist/portable',
      platform: 'neutral',
      banner: {},
      external: ['zod'],
    }),
  ]);
}
