import type { ComponentChildren } from 'preact';
import { formatBytes } from '../../base/text.ts';
import type { AssetDetail } from '../protocol.ts';
import { nameOf } from './controls.tsx';
import { assetLink } from './requests.ts';
import { Settings } from './settings.tsx';

/** Longer lists start folded. */
const FEW = 6;

function List({ title, children }: { title: string; children: ComponentChildren[] }) {
  if (children.length === 0) return null;
  return (
    <details class="list" open={children.length <= FEW} aria-label={title}>
      <summary>
        {title} <small>{children.length}</small>
      </summary>
      {children}
    </details>
  );
}

function Sizes({ asset: { size, sourceSize, files } }: { asset: AssetDetail }) {
  const percent = Math.round((100 * (size - sourceSize)) / sourceSize);
  return (
    <div class="sizes">
      <span>
        <small>Source</small>
        {formatBytes(sourceSize)}
      </span>
      {files.length > 0 && (
        <span>
          <small>Ships as</small>
          {formatBytes(size)}
        </span>
      )}
      {files.length > 0 && sourceSize > 0 && percent !== 0 && (
        <em class={percent < 0 ? 'smaller' : 'larger'}>{percent < 0 ? `−${-percent}%` : `+${percent}%`}</em>
      )}
    </div>
  );
}

function show(name: string, value: unknown): string {
  if (typeof value !== 'number') return String(value);
  if (/bytes$/i.test(name)) return formatBytes(value);
  return value.toLocaleString('en') + (name === 'duration' ? ' s' : '');
}

function factsOf({ type, meta: { width, height, ...meta }, lastCook }: AssetDetail): [string, string][] {
  const facts = Object.entries({
    type,
    pixels: width && `${width} × ${height}`,
    ...meta,
    cooked_in: lastCook && `${Math.ceil(lastCook.milliseconds)} ms`,
    because: lastCook?.reason,
  });
  return facts
    .filter(([, value]) => value !== undefined && typeof value !== 'object')
    .map(([name, value]) => [name.replace(/_|(?=[A-Z])/g, ' ').toLowerCase(), show(name, value)]);
}

export function Inspector({ asset, onSaved }: { asset: AssetDetail; onSaved(): void }) {
  const link = (key: string) => (
    <a key={key} href={assetLink(key)} title={key}>
      <span>{key}</span>
    </a>
  );
  return (
    <aside class="inspector">
      <Sizes asset={asset} />
      <dl>
        {factsOf(asset).flatMap(([name, value]) => [<dt key={name}>{name}</dt>, <dd key={`${name} is`}>{value}</dd>])}
      </dl>
      <List title="Files">
        {asset.files.map(({ path, size, url }) => (
          <a key={path} href={url} download={nameOf(path)} title={path}>
            <span>{nameOf(path)}</span>
            <small>{formatBytes(size)}</small>
          </a>
        ))}
      </List>
      <List title="Uses">{asset.uses.map(link)}</List>
      <List title="Used by">{asset.usedBy.map(link)}</List>
      {asset.settings && <Settings asset={asset} form={asset.settings} onSaved={onSaved} />}
    </aside>
  );
}
