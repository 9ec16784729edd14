// Runs in the game's page, ahead of the game.
import { formatDiagnostic } from '../../base/errors.ts';
import { KILN_PATH, type Status } from '../protocol.ts';
import { followStatus } from './follow-status.ts';

const PANEL = `position: fixed; z-index: 2147483647; inset: auto 16px 16px; max-height: 60vh; overflow: auto;
  padding: 14px 18px; border-left: 4px solid #ff6b5e; border-radius: 8px; background: #1d1917; color: #f3ebe4;
  font: 13px/1.6 ui-monospace, monospace; text-align: left; box-shadow: 0 8px 40px #0009`;

function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, style: string, text = '') {
  const made = document.createElement(tag);
  made.style.cssText = style;
  made.textContent = text;
  return made;
}

function errorPanel({ errors, errorCount }: Status): HTMLElement {
  const host = document.createElement('kiln-errors');
  const panel = element('div', PANEL);
  const hide = element('button', 'all: unset; float: right; cursor: pointer; color: #b3a69c', 'Hide');
  const title = element(
    'a',
    'color: #ff9a8f; font-weight: bold',
    `Kiln: ${errorCount} error${errorCount > 1 ? 's' : ''}`,
  );
  hide.onclick = () => host.remove();
  title.href = `${KILN_PATH}#problems`;
  title.target = '_blank';
  panel.role = 'alert';
  panel.append(hide, title, ...errors.map((error) => element('div', 'white-space: pre-wrap', formatDiagnostic(error))));
  host.attachShadow({ mode: 'open' }).append(panel);
  return host;
}

/** `version` and `page` are the server's at the time it sent the page. */
export function connect({
  assetsPath,
  version,
  page,
}: Pick<Status, 'version' | 'page'> & { assetsPath: string }): void {
  let runtimeFollows = false;
  let panel: HTMLElement | undefined;
  let shown = '[]';
  globalThis.KILN_ASSETS = {
    sources: [assetsPath],
    // Once the runtime has asked for this, changes to assets are its to handle.
    get events() {
      runtimeFollows = true;
      return `${KILN_PATH}events?since=${version}`;
    },
  };
  followStatus((status) => {
    if (!status) return;
    if (status.page !== page || (status.version !== version && !runtimeFollows)) return location.reload();
    const errors = JSON.stringify(status.errors);
    if (errors === shown) return;
    shown = errors;
    panel?.remove();
    panel = status.errorCount > 0 ? document.documentElement.appendChild(errorPanel(status)) : undefined;
  });
}
