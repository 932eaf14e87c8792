import { rm } from 'node:fs/promises';
import { packagePath } from '../lib/core/package-root.ts';
import { bundleConsole, bundleFunctions, bundlePackage } from './bundle.ts';

await rm(packagePath('dist'), { recursive: true, force: true });
await Promise.all([bundleConsole(), bundleFunctions(), bundlePackage()]);
