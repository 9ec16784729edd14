const INTERVAL_MS = 10;

let lastTurn = 0;

/**
 * Gives the event loop a turn if it has had none for a while. A long job that awaits only finished promises would
 * otherwise keep the calling thread from handing out work.
 */
export function breathe(): Promise<void> | undefined {
  if (performance.now() - lastTurn < INTERVAL_MS) return undefined;
  lastTurn = performance.now();
  return new Promise((resolve) => setImmediate(resolve));
}
