import * as v from 'valibot';
import { KilnError } from '../../base/errors.ts';
import { definePlugin } from '../../plugin/plugin.ts';

/** Where the sources lie in the program's temporary folder. */
const SOURCES = 'source/';

/**
 * Cooks a source with an outside program.
 *
 * @example
 * [[rule]]
 * match = "sprites/*.ase"
 * command = { run = ["aseprite", "-b", "{input}", "--save-as", "{output}"], output = "{stem}.png" }
 */
export const command = definePlugin({
  name: 'command',
  extensions: ['*'],
  exclusive: true,
  // An asset pack from the internet must not be able to name a program to run.
  configOnly: true,
  settings: v.object({
    run: v.optional(v.array(v.string(), 'expected a list: the program, then each argument. There is no shell'), []),
    output: v.optional(v.string()),
    inputs: v.optional(v.array(v.string()), []),
    uses: v.optional(v.array(v.string()), []),
    timeout: v.optional(v.pipe(v.number(), v.gtValue(0), v.maxValue(86_400)), 600),
  }),
  claims: (_source, { run }) => run.length > 0,
  costly: () => true,
  outputExtensions: (_source, { output }) => output?.match(/(?<=^\{stem\})\..+/) ?? [],

  async process(asset, context) {
    const { run, output, inputs, uses, timeout } = asset.settings;
    const values: Record<string, string | undefined> = {
      input: SOURCES + asset.path,
      stem: asset.stem,
      name: asset.name,
    };
    const expand = (text: string) =>
      text.replace(/\{(input|output|stem|name)\}/g, (_, key: string) => {
        const value = values[key];
        if (value === undefined)
          throw new KilnError('"run" has {output}, so "output" must name that file, such as "{stem}.png"');
        return value;
      });
    const main = output && expand(output);
    values.output = main;
    // A file called "-x" must not turn into an option.
    const args = run.map((text) => (text.startsWith('{') ? expand(text).replace(/^-/, './-') : expand(text)));

    const files = { [SOURCES + asset.path]: asset.bytes };
    for (const path of await context.list(inputs)) files[SOURCES + path] = await context.read(path);
    const written = [...(await context.run({ command: args, inputs: files, uses, timeout }))].filter(
      ([path]) => !path.startsWith(SOURCES),
    );
    if (!written.some(([path]) => !main || path === main)) {
      throw new KilnError(`${run[0]} did not write ${main ? `"${main}"` : 'any file'} in the folder it ran in`);
    }
    for (const [path, bytes] of written) context.emit(path, bytes, { main: path === main });
  },
});
