/** A problem the user can mend. It is shown without a stack trace. */
export class KilnError extends Error {
  override name = 'KilnError';
  /** The file at fault. Inside a job it defaults to the asset being cooked. */
  readonly file?: string;
  readonly line?: number;

  constructor(message: string, where: { file?: string; line?: number; cause?: unknown } = {}) {
    super(message, { cause: where.cause });
    this.file = where.file;
    this.line = where.line;
  }
}

/** A command was called wrongly: the CLI exits with 2. */
export class UsageError extends KilnError {
  override name = 'UsageError';
}

export interface Diagnostic {
  severity: 'error' | 'warning';
  file: string;
  line?: number;
  message: string;
}

export function messageOf(error: unknown): string {
  const message = (error as Partial<Error> | undefined)?.message;
  return typeof message === 'string' ? message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  const code = (error as NodeJS.ErrnoException | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

/** Describes anything thrown. `file` is used when the error names none. */
export function diagnose(error: unknown, file: string): Diagnostic {
  const where = error instanceof KilnError ? error : undefined;
  return {
    severity: 'error',
    file: where?.file ?? file,
    ...(where?.line === undefined ? {} : { line: where.line }),
    message: messageOf(error),
  };
}

export function formatDiagnostic({ file, line, message }: Diagnostic): string {
  return file ? `${file}${line === undefined ? '' : `:${line}`}: ${message}` : message;
}
