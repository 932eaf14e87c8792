// Installs the package as users do, in an empty folder, and runs the docs' examples on it.
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { packagePath } from '../../lib/core/package-root.ts';
import { blocksOf } from '../support/docs.ts';
import { scratch } from '../support/files.ts';
import { exec, mustExec, serve } from '../support/processes.ts';
import { question } from '../support/product.ts';

const sources = {};
beforeAll(async () => {
  const folder = scratch();
  await mustExec('npm', ['pack', '--pack-destination', folder], { cwd: packagePath() });
  Object.assign(sources, {
    tarball: join(folder, readdirSync(folder)[0]),
    git: `git+file://${packagePath()}`,
  });
});

async function install(...packages) {
  const cwd = scratch({ 'package.json': '{ "private": true, "type": "module" }' });
  await mustExec('npm', ['install', '--no-audit', '--no-fund', ...packages], { cwd });
  const bin = join(cwd, 'node_modules', '.bin');
  return { cwd, bin, env: { PATH: `${bin}:${process.env.PATH}` } };
}

test.each(['tarball', 'git'])(
  'from a %s: init, ask, serve, evidence and verify work, without the CDK',
  async (source) => {
    const project = await install(sources[source]);
    const run = (...args) => mustExec('ticketproof', args, project);
    expect(readdirSync(join(project.cwd, 'node_modules/ticketproof/context'))).toEqual(['samples']);
    await run('init');
    expect(await run('ask', '1001', question)).toContain('30 days');
    const server = await serve(project, ['ticketproof']);
    expect(await (await fetch(`${server.url}/console`)).text()).toContain('<title>Ticketproof</title>');
    await run('evidence', '1001', '--with-content', '--out', 'e.json');
    await run('key', '--out', 'key.pem');
    await server.stop();
    expect(await run('verify', 'e.json', '--key', 'key.pem')).toContain('Evidence verified.');
    expect(
      ['aws-cdk-lib', 'constructs', 'esbuild'].filter((name) =>
        existsSync(join(project.cwd, 'node_modules', name)),
      ),
    ).toEqual([]);
  },
);

test.each(['api', 'policies', 'evidence', 'operations'])('the examples in docs/%s.md run', async (page) => {
  const project = await install(sources.tarball);
  await mustExec('ticketproof', ['init'], project);
  const { url, token } = await serve(project, ['ticketproof']);
  const env = { ...project.env, SUPPORT_API_URL: url, SUPPORT_API_TOKEN: token };
  const { code, err } = await exec(
    'bash',
    ['-euxo', 'pipefail', '-c', blocksOf(`docs/${page}.md`, 'local')],
    { ...project, env },
  );
  expect(code, err).toBe(0);
});

test('the construct, the client and the verifier come with types, and the ten-line app synthesizes', async () => {
  const { devDependencies } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
  const peers = ['aws-cdk-lib', 'constructs', 'standardwebhooks', '@types/node'].map(
    (name) => `${name}@${devDependencies[name]}`,
  );
  const project = await install(sources.tarball, ...peers);
  const tool = (name, args, env) => exec(packagePath('node_modules/.bin', name), args, { ...project, env });
  await mustExec('ticketproof', ['init'], project);
  for (const file of ['cdk-app.ts', 'helpdesk.ts'])
    copyFileSync(packagePath('docs/examples', file), join(project.cwd, file));
  writeFileSync(join(project.cwd, 'check.ts'), blocksOf('docs/evidence.md', 'library'));
  writeFileSync(
    join(project.cwd, 'wrong.ts'),
    "import { Client } from 'ticketproof/client';\nnew Client({ url: '' }).call('diff', { a: '1' });\n",
  );

  const typeCheck = (...files) =>
    tool('tsc', [
      '--noEmit',
      '--strict',
      '--skipLibCheck',
      '--module',
      'nodenext',
      '--types',
      'node',
      ...files,
    ]);
  expect(await typeCheck('cdk-app.ts', 'helpdesk.ts', 'check.ts')).toMatchObject({ code: 0, out: '' });
  expect((await typeCheck('wrong.ts')).out).toContain("'b' is missing");

  expect(await tool('tsx', ['cdk-app.ts'], { CDK_OUTDIR: 'cdk.out' })).toMatchObject({ code: 0 });
  const { Resources } = JSON.parse(readFileSync(join(project.cwd, 'cdk.out/Support.template.json'), 'utf8'));
  expect(Object.values(Resources).filter(({ Type }) => Type === 'AWS::Lambda::Function')).toHaveLength(13);

  copyFileSync(packagePath('test/fixtures/v1/evidence.json'), join(project.cwd, '1001.json'));
  copyFileSync(packagePath('test/fixtures/v1/key.pem'), join(project.cwd, 'key.pem'));
  expect((await tool('tsx', ['check.ts'])).out).toContain('true');
});
