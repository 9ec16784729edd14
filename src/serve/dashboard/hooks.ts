import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../base/errors.ts';

export interface Loaded<T> {
  value?: T;
  error?: string;
}

/** Loads again when `inputs` change. The last value stays until the next arrives, so nothing flickers. */
export function useLoaded<T>(load: (signal: AbortSignal) => Promise<T> | undefined, inputs: unknown[]): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({});
  useEffect(() => {
    const stopper = new AbortController();
    const settle = (outcome: Loaded<T>) => stopper.signal.aborted || setLoaded(outcome);
    Promise.resolve(load(stopper.signal)).then(
      (value) => settle({ value }),
      (error) => settle({ error: messageOf(error) }),
    );
    return () => stopper.abort();
  }, inputs);
  return loaded;
}

/** A ref for an element, and its size in CSS pixels. */
export function useSize<Element extends HTMLElement>() {
  const ref = useRef<Element>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current as Element;
    const measure = () => setSize({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return [ref, size] as const;
}

/** Calls `tick` with the seconds since it was turned on, once a frame. */
export function useFrames(on: boolean, tick: (seconds: number) => void): void {
  const latest = useRef(tick);
  latest.current = tick;
  useEffect(() => {
    if (!on) return;
    const start = performance.now();
    let frame = requestAnimationFrame(function next() {
      frame = requestAnimationFrame(next);
      latest.current((performance.now() - start) / 1000);
    });
    return () => cancelAnimationFrame(frame);
  }, [on]);
}
