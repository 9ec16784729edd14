import type { BuildEvent } from '../build/result.ts';

export type Span = Omit<Extract<BuildEvent, { kind: 'span' }>, 'kind'>;

/** An event of Chrome's trace format, which Perfetto reads. Times are in microseconds. */
interface TraceEvent {
  ph: 'X' | 'M';
  name: string;
  pid: number;
  tid: number;
  cat?: string;
  ts?: number;
  dur?: number;
  args?: { name: string };
}

/**
 * A timeline of a build. Jobs on one thread overlap while they wait, and slices on one track may not. So each
 * thread is shown as a process, with as many tracks as it had jobs under way at once.
 */
export function traceOf(spans: Span[]): string {
  const ordered = spans.toSorted((a, b) => a.start - b.start || b.end - a.end);
  const microseconds = (time: number) => Math.round((time - ordered[0].start) * 1000);
  const traceEvents: TraceEvent[] = [];
  /** When each track of each thread is next free. */
  const threads = new Map<number, number[]>();
  for (const { name, category, thread, start, end } of ordered) {
    const pid = thread + 1;
    const tracks = threads.getOrInsert(thread, []);
    if (tracks.length === 0) {
      const label = thread === 0 ? 'main thread' : `worker ${thread}`;
      traceEvents.push({ ph: 'M', name: 'process_name', pid, tid: 0, args: { name: label } });
    }
    const ts = microseconds(start);
    const free = tracks.findIndex((time) => time <= ts);
    const track = free < 0 ? tracks.length : free;
    if (free < 0) traceEvents.push({ ph: 'M', name: 'thread_name', pid, tid: track + 1, args: { name: 'jobs' } });
    tracks[track] = Math.max(ts + 1, microseconds(end));
    traceEvents.push({ ph: 'X', name, cat: category, pid, tid: track + 1, ts, dur: tracks[track] - ts });
  }
  return JSON.stringify({ displayTimeUnit: 'ms', traceEvents });
}
