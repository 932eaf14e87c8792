import { Logger, type LogItem } from '@aws-lambda-powertools/logger';
import { Metrics } from '@aws-lambda-powertools/metrics';
import { asFailure } from '../core/failure.ts';
import { type Log, metricNamespace } from '../core/ports.ts';
import { requestId } from './invocation.ts';

/** An unexpected error's message can quote its input, so only its class and its frames are kept. */
function traceOf(cause: unknown): object | undefined {
  if (!(cause instanceof Error)) return undefined;
  const frames = cause.stack?.replace(cause.message, '').split('\n').slice(1, 9);
  return { name: cause.name, frames: frames?.map((frame) => frame.trim()) };
}

/** One JSON object to a line. Metrics are lines too, in CloudWatch's embedded format. */
export function openLog(serviceName: string, write: (line: string) => void): Log {
  const logger = new (class extends Logger {
    protected override printLog(_level: number, item: LogItem): void {
      item.prepareForPrint();
      write(JSON.stringify(item.getAttributes()));
    }
  })({ serviceName, logLevel: 'INFO' });
  const metrics = new Metrics({ namespace: metricNamespace, serviceName });
  return {
    info: (event, fields) => logger.info(event, { request_id: requestId(), ...fields }),
    failure(event, error, fields) {
      const { code, kind, message, cause } = asFailure(error);
      // What the caller or the model said may be a customer's words.
      const detail = kind.fault === 'caller' || kind.fault === 'model' ? undefined : message;
      const entry = {
        request_id: requestId(),
        ...fields,
        code,
        fault: kind.fault,
        detail,
        cause: traceOf(cause),
      };
      logger[kind.fault === 'caller' ? 'info' : 'error'](event, entry);
    },
    count(metric, value = 1) {
      metrics.addMetric(metric, 'Count', value);
      write(JSON.stringify(metrics.serializeMetrics()));
      metrics.clearMetrics();
    },
  };
}
