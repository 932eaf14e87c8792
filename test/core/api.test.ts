import { beforeAll } from 'vitest';
import { apiSuite } from '../support/api-suite.ts';
import { product } from '../support/product.ts';

let stack;
beforeAll(async () => {
  stack = await product({ setUp: false });
});

apiSuite(() => stack);
