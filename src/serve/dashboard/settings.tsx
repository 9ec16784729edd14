import { useState } from 'preact/hooks';
import { messageOf } from '../../base/errors.ts';
import type { Json } from '../../plugin/manifest.ts';
import type { AssetDetail, Field, SettingsEdit, SettingsForm } from '../protocol.ts';
import { nameOf } from './controls.tsx';
import { relevantFields } from './relevant-fields.ts';
import { apiUrl, post } from './requests.ts';

const textOf = (value: Json | undefined) => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));

/** What is not JSON goes as text, and the server says what it wanted instead. */
function parseValue(text: string, kind: Field['kind']): Json | undefined {
  if (text.trim() === '') return undefined;
  try {
    return kind === 'text' ? text : JSON.parse(kind === 'number' ? text.replace(/^\s*\./, '0.') : text);
  } catch {
    return text;
  }
}

function Control({ field, id, onChange }: { field: Field; id: string; onChange(value?: Json): void }) {
  const { kind, own, inherited } = field;
  const value = own ?? inherited;
  const [draft, setDraft] = useState<string>();
  if (kind === 'switch' && inherited !== undefined) {
    return <input id={id} type="checkbox" checked={value === true} onChange={() => onChange(value !== true)} />;
  }
  if (kind === 'switch' || kind === 'choice') {
    const listed = field.choices ?? [true, false];
    const choices = [...(inherited === undefined ? [undefined] : []), ...listed];
    if (!choices.includes(value)) choices.push(value);
    return (
      <select id={id} value={textOf(value)} onChange={(event) => onChange(choices[event.currentTarget.selectedIndex])}>
        {choices.map((choice) => (
          <option key={textOf(choice)} value={textOf(choice)}>
            {textOf(choice) || 'automatic'}
          </option>
        ))}
      </select>
    );
  }
  return (
    <input
      id={id}
      inputMode={kind === 'number' ? 'decimal' : 'text'}
      value={draft ?? textOf(value)}
      placeholder={textOf(inherited) || 'not set'}
      onInput={(event) => setDraft(event.currentTarget.value)}
      onChange={(event) => onChange(parseValue(event.currentTarget.value, kind))}
    />
  );
}

function FileText({ form, onSave }: { form: SettingsForm; onSave(text: string): void }) {
  const [text, setText] = useState(form.text);
  return (
    <>
      <textarea
        aria-label="Settings as text"
        rows={6}
        spellcheck={false}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <button type="button" disabled={text === form.text} onClick={() => onSave(text)}>
        Save
      </button>
    </>
  );
}

interface Props {
  asset: AssetDetail;
  form: SettingsForm;
  onSaved(): void;
}

export function Settings({ asset, form, onSaved }: Props) {
  const tables = form.tables.toSorted((a, b) => Number(b.name === asset.type) - Number(a.name === asset.type));
  const [refusal, setRefusal] = useState<{ id: string; message: string }>();
  const save = (id: string, edit: SettingsEdit) =>
    post(apiUrl('settings', asset.key), edit).then(
      () => {
        setRefusal(undefined);
        onSaved();
      },
      (error) => setRefusal({ id, message: messageOf(error).replace(/^[\w.]+: /, '') }),
    );
  const refusalOf = (id: string) => refusal?.id === id && <p role="alert">{refusal.message}</p>;

  const row = (table: string, field: Field) => {
    const { key, own, inherited } = field;
    const id = `${table}.${key}`;
    const change = (value?: Json) =>
      save(id, { table, key, value: textOf(value) === textOf(inherited) ? undefined : value });
    return (
      <div key={key} class={own === undefined ? 'setting' : 'setting own'}>
        <label for={id}>{key.replaceAll('_', ' ')}</label>
        {own !== undefined && (
          <button
            type="button"
            aria-label={`Reset ${key}`}
            title={`Back to ${textOf(inherited) || 'not set'}`}
            onClick={() => change()}
          >
            ↺
          </button>
        )}
        <Control key={textOf(own ?? inherited)} field={field} id={id} onChange={change} />
        {refusalOf(id)}
      </div>
    );
  };

  return (
    <>
      {tables.map(({ name, fields }, index) => {
        const changed = fields.filter(({ own }) => own !== undefined).length;
        return (
          <details key={name} open={index === 0}>
            <summary>
              {name} settings {changed > 0 && <small class="own">{changed} changed</small>}
            </summary>
            {relevantFields(name, fields).map((field) => row(name, field))}
          </details>
        );
      })}
      <details class="file-text">
        <summary title={form.file}>As text</summary>
        <small>{nameOf(form.file)}</small>
        <FileText key={form.text} form={form} onSave={(text) => save('text', { text, replaces: form.text })} />
        {refusalOf('text')}
      </details>
    </>
  );
}
