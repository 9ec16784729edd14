import type { ComponentChildren } from 'preact';
import { formatBytes } from '../../base/text.ts';

interface ChoiceProps<T> {
  label: string;
  options: [value: T, text: string][];
  value: T;
  onChange(value: T): void;
}

const MOST_BUTTONS = 6;

/** A row of buttons, or a list when there are many. With one option there is nothing to choose. */
export function Choice<T>({ label, options, value, onChange }: ChoiceProps<T>) {
  if (options.length < 2) return null;
  const chosen = options.findIndex(([option]) => option === value);
  if (options.length > MOST_BUTTONS) {
    return (
      <label class="choice">
        <span>{label}</span>
        <select
          aria-label={label}
          value={chosen}
          onChange={(event) => onChange(options[event.currentTarget.selectedIndex][0])}
        >
          {options.map(([, text], index) => (
            <option key={index} value={index}>
              {text}
            </option>
          ))}
        </select>
      </label>
    );
  }
  return (
    <fieldset class="choice" aria-label={label}>
      <span>{label}</span>
      {options.map(([option, text], index) => (
        <button key={index} type="button" aria-pressed={index === chosen} onClick={() => onChange(option)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}

export function Toggle({ label, on, onChange }: { label: string; on: boolean; onChange(on: boolean): void }) {
  return (
    <button type="button" aria-pressed={on} onClick={() => onChange(!on)}>
      {label}
    </button>
  );
}

interface PaneProps {
  title: string;
  facts?: (string | false | undefined)[];
  size?: number;
  /** Shown over the contents. */
  notice?: string;
  children?: ComponentChildren;
}

/** One side of a comparison. */
export function Pane({ title, facts = [], size, notice, children }: PaneProps) {
  return (
    <section class="pane" aria-label={title}>
      <header>
        <b>{title}</b>
        <span>{facts.filter(Boolean).join(' · ')}</span>
        {size !== undefined && <em>{formatBytes(size)}</em>}
      </header>
      <div class="pane-body">
        {children}
        {notice && <p class="notice">{notice}</p>}
      </div>
    </section>
  );
}

export const formatOf = (path: string) => /\.([^./]+)$/.exec(path)?.[1].toUpperCase() ?? 'FILE';
export const nameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);
