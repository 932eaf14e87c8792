/** Whose problem it is, and so who should act. */
export type Fault = 'caller' | 'policy' | 'readproof' | 'model' | 'service';

interface Kind {
  status: number;
  fault: Fault;
  /** Seconds. Present only where waiting helps. */
  retryAfter?: number;
}

const kinds = {
  invalid_request: { status: 400, fault: 'caller' },
  unauthorized: { status: 401, fault: 'caller' },
  forbidden: { status: 403, fault: 'caller' },
  not_found: { status: 404, fault: 'caller' },
  conflict: { status: 409, fault: 'caller' },
  erased: { status: 410, fault: 'caller' },
  limit_exceeded: { status: 413, fault: 'caller' },
  idempotency_mismatch: { status: 422, fault: 'caller' },
  throttled: { status: 429, fault: 'caller', retryAfter: 1 },
  not_set_up: { status: 409, fault: 'policy' },
  registration_differs: { status: 409, fault: 'policy' },
  policy_unusable: { status: 422, fault: 'policy' },
  policy_source_unavailable: { status: 502, fault: 'policy', retryAfter: 10 },
  readproof_refused: { status: 502, fault: 'readproof' },
  readproof_mismatch: { status: 502, fault: 'readproof' },
  readproof_unavailable: { status: 503, fault: 'readproof', retryAfter: 5 },
  prompt_too_long: { status: 422, fault: 'model' },
  model_refused: { status: 502, fault: 'model' },
  model_incomplete: { status: 502, fault: 'model', retryAfter: 1 },
  model_unavailable: { status: 503, fault: 'model', retryAfter: 10 },
  model_timeout: { status: 504, fault: 'model', retryAfter: 30 },
  record_altered: { status: 409, fault: 'service' },
  evidence_invalid: { status: 500, fault: 'service' },
  misconfigured: { status: 500, fault: 'service' },
  internal: { status: 500, fault: 'service' },
  unavailable: { status: 503, fault: 'service', retryAfter: 2 },
} satisfies Record<string, Kind>;

export type FailureCode = keyof typeof kinds;
export const failureCodes = Object.keys(kinds) as FailureCode[];

/** The one error type. Its message says what to do about it. */
export class Failure extends Error {
  override readonly name = 'Failure';
  readonly code: FailureCode;
  readonly kind: Kind;

  constructor(code: FailureCode, detail: string, options?: ErrorOptions) {
    super(detail, options);
    this.code = code;
    this.kind = kinds[code];
  }
}

export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  return new Failure('internal', 'Something went wrong on our side. Look up the request id in the log.', {
    cause: error,
  });
}

export function isFailure(error: unknown, ...codes: FailureCode[]): error is Failure {
  return error instanceof Failure && codes.includes(error.code);
}

/** Turns an expected failure into a value. Bugs still throw. */
export async function orFailure<T>(work: Promise<T>): Promise<T | Failure> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}
