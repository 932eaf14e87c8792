// The Lambda functions, as both the CDK construct and the local stack need to know them.
import { type ApiFunction, routeList, waitsOnModel } from './routes.ts';

export type FunctionName = ApiFunction | 'answerer' | 'worker' | 'archive';

const apiFunctions: ApiFunction[] = [...new Set(routeList.map(([, route]) => route.function))];
export const functionNames: FunctionName[] = [...apiFunctions, 'answerer', 'worker', 'archive'];

export const memoryMb = 1024;

export function timeoutSeconds(name: FunctionName, modelSeconds: number): number {
  // The model's time, with room for the mounts and the record. A preview step calls the model twice.
  if (waitsOnModel(name)) return modelSeconds + 50;
  if (name === 'answerer') return 2 * modelSeconds + 50;
  // 29 s is all that API Gateway waits for a buffered reply.
  return name === 'worker' || name === 'archive' ? 120 : 29;
}

/** Deliveries of one message before it goes to the dead-letter queue. */
export const deliveries = 5;
