import { encodeTime, monotonicFactory } from 'ulid';

/** A ULID: ids sort by time, so a date range is a key range. */
export const newId: (time?: number) => string = monotonicFactory();

/** The part of an id that holds its time. Every id made at or after `time` sorts after it. */
export const idPrefix = (time: number): string => encodeTime(Math.max(0, time));

export const now = (): string => new Date().toISOString();
