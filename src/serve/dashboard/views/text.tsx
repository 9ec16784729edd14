import type { AssetDetail, FileLink } from '../../protocol.ts';
import { formatOf, Pane } from '../controls.tsx';
import { useLoaded } from '../hooks.ts';
import { request } from '../requests.ts';

const SHOWN_BYTES = 64_000;

async function loadStart({ url, size }: FileLink): Promise<string> {
  if (size === 0) return '';
  const text = await (await request(url, { headers: { range: `bytes=0-${SHOWN_BYTES - 1}` } })).text();
  if (text.includes('\0')) throw new Error('This format has no preview.');
  return size > SHOWN_BYTES ? `${text}\n…` : text;
}

function TextPane({ title, file }: { title: string; file: FileLink }) {
  const { value, error } = useLoaded(() => loadStart(file), [file.url]);
  return (
    <Pane title={title} facts={[formatOf(file.path)]} size={file.size} notice={error}>
      <pre>{value}</pre>
    </Pane>
  );
}

export function TextView({ asset: { source, files } }: { asset: AssetDetail }) {
  return (
    <div class="panes">
      {source && <TextPane title="Source" file={source} />}
      {files[0] && <TextPane title="Output" file={files[0]} />}
    </div>
  );
}
