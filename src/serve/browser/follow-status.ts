import { KILN_PATH, type Status } from '../protocol.ts';

/**
 * Calls `listener` with each status, and with none when the server is gone.
 * Browsers allow six connections to a server, so a hidden tab gives its own up, and catches up when it is shown.
 */
export function followStatus(listener: (status?: Status) => void): void {
  let events: EventSource | undefined;
  const update = () => {
    events?.close();
    if (document.hidden) return;
    events = new EventSource(`${KILN_PATH}events`);
    events.addEventListener('status', ({ data }) => listener(JSON.parse(data)));
    events.addEventListener('error', () => listener());
  };
  document.addEventListener('visibilitychange', update);
  update();
}
