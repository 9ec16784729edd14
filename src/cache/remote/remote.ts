/** Somewhere to keep cache entries for a team. It is not trusted: whoever reads from it checks what comes back. */
export interface Remote {
  /** For messages. It holds no secret. */
  name: string;
  /** Undefined if there is no such entry. */
  get(key: string, signal: AbortSignal): Promise<Uint8Array | undefined>;
  put(key: string, entry: Uint8Array, signal: AbortSignal): Promise<void>;
  /** Something to tell the user once the build is over. */
  doubt?(): string | undefined;
  close?(): void;
}

/** Far above any real entry; it keeps a faulty server from filling the memory. */
export const MAX_ENTRY_BYTES = 2 ** 30;

export const entryPath = (key: string): string => `${key.slice(0, 2)}/${key}`;
