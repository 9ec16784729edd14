/** Milliseconds since the process began. The first use of `performance` costs an idle build 2 ms. */
export const uptime = (): number => process.uptime() * 1000;
