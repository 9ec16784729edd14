import { defineConfig } from 'vitest/config';

const project = (name, timeout) => ({
  test: { name, include: [`test/${name}/**/*.test.js`], testTimeout: timeout, hookTimeout: timeout },
});

export default defineConfig({
  test: {
    // Most tests wait on a child process, so every core gets a file.
    maxWorkers: '100%',
    // The built package is loaded by Node itself, as it is for users.
    server: { deps: { external: [/\/dist\//] } },
    projects: [project('unit', 120_000), project('system', 300_000)].map((entry) => ({ ...entry, extends: true })),
  },
});
