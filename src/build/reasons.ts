import type { Basis, Job, Read } from './job.ts';

/** Why a record does not fit a job. Undefined if it does, as far as can be told without its reads. */
export function describeChange(before: Basis | undefined, { basis, members, hook }: Job): string | undefined {
  if (!before) return 'it is new';
  const isGroup = members.length > 0;
  if (before[2] !== basis[2]) {
    if (hook === 'finalize') return 'the manifest changed';
    return isGroup ? 'its members changed' : 'the source changed';
  }
  if (before[1] !== basis[1]) return 'its settings changed';
  if (before[0] !== basis[0]) return 'its plugins changed';
  if (before[3] === basis[3]) return undefined;
  return isGroup
    ? "a member's settings changed"
    : 'what other assets ask of it, or a sibling of the same name, changed';
}

/** What a read is about, for people: a path, a pattern or a program. */
export function subjectOf([kind, question]: Read): string {
  if (kind === 'file' || kind === 'exists') return question;
  const parsed = JSON.parse(question);
  return kind === 'list' ? parsed.join(', ') : kind === 'asset' ? parsed[0] : parsed[0].join(' ');
}

export function describeRead(read: Read): string {
  const subject = subjectOf(read);
  if (read[0] === 'list') return `the files matching "${subject}" changed`;
  return read[0] === 'tool' ? `the program or a script of "${subject}" changed` : `"${subject}" changed`;
}
