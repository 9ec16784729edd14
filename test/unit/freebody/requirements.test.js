import { expect, test } from 'vitest';
import { KilnError } from '../../../src/base/errors.ts';
import { parseRequirements } from '../../../src/targets/freebody/requirements.ts';
import { mutate, seeded } from '../../support/random.js';

const SOURCE = `"""The engine's lists.
GLOBAL = ["not this"]"""
GLOBAL = [
    "PyOpenGL >= 3.1.9",  # it's "needed"
    'box[extra]',
]
LINUX: list[str] = GLOBAL + ["pywayland"]
LINUX += ["xlib"]
DARWIN = compute()
`;

test.each([SOURCE, SOURCE.replaceAll('\n', '\r\n')])('lists are read without Python (%#)', (source) => {
  const expected = ['PyOpenGL >= 3.1.9', 'box[extra]', 'pywayland', 'xlib'];
  expect(parseRequirements(source, ['LINUX', 'ANDROID'], 'r.py')).toEqual(expected);
  expect(() => parseRequirements(source, ['DARWIN'], 'r.py')).toThrow('DARWIN must be a plain list');
});

test('a damaged file gives strings or a named error', () => {
  const random = seeded(1);
  for (let round = 0; round < 500; round++) {
    const source = Buffer.from(mutate(Buffer.from(SOURCE), random)).toString();
    try {
      for (const item of parseRequirements(source, ['GLOBAL', 'LINUX'], 'r.py')) expect(source).toContain(item);
    } catch (error) {
      expect(error).toBeInstanceOf(KilnError);
    }
  }
});
