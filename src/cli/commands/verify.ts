import { verifyPack, verifyProject } from '../../index.ts';
import { defineCommand } from '../command.ts';

export default defineCommand({
  summary: "Check every byte of a pack; without FILE, prove that the output equals a clean build's",
  operands: ['[FILE]'],
  async run({ operands: [file], project, terminal }) {
    const result = file === undefined ? await verifyProject(project) : await verifyPack(file);
    if (file !== undefined) for (const diagnostic of result.diagnostics) terminal.diagnostic(diagnostic);
    else if (!result.ok) {
      terminal.someDiagnostics(result.diagnostics, 'error');
      terminal.say('If the build had a --preset or --profile, give verify the same.');
    }
    if (result.ok) terminal.say(`${result.files} files ${file === undefined ? "equal a clean build's" : 'passed'}`);
    terminal.result(result);
    return result.ok;
  },
});
