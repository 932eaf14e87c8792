import { afterAll } from 'vitest';
import { cleanUp } from './files.ts';

afterAll(cleanUp);
