import { basename } from 'node:path';
import { initProject } from '../../index.ts';
import { defineCommand } from '../command.ts';

export default defineCommand({
  summary: "Write a commented kiln.toml that fits the folder's contents",
  async run({ project, terminal }) {
    const file = await initProject(project);
    terminal.say(`wrote ${basename(file)}; "kiln" builds the assets`);
    terminal.result({ file });
    return true;
  },
});
