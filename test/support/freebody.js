import { expect } from 'vitest';
import { createGame } from './packaging.js';

export const PROJECT = `name = "My Game"
main_file = "start.py"
assets = "assets"
code = "code"
dependencies = [""]
`;

const REQUIREMENTS = `GLOBAL = ["everywhere >= 1.0", 'fbusl']  # "commented"
LINUX = ["penguin"]
WINDOWS = ["pywin32"]
DARWIN = ["pyobjc"]
ANDROID = ["pysdl2", "numpy"]
`;

/** Keeps flags, and finds packs where the engine does. */
const ENGINE = `import os, sys
DEVMODE, PROJECT_PATH, NAME = "DEVMODE", "PROJECT_PATH", "NAME"
flags = {}
set_flag = flags.__setitem__
def pack(name):
    with open(os.path.join(os.path.dirname(os.path.abspath(sys.executable)), "assets", name + ".pak"), "rb") as file:
        return file.read()
`;

/** Prints what a game would depend on, as JSON. */
export const MAIN = `import json, os, sys
import FreeBodyEngine as fb, fbusl, level
if __name__ == "__main__":
    dev = "--dev" in sys.argv
    root = next((word[7:] for word in sys.argv if word.startswith("--path=")), "")
    story = open(os.path.join(root, "assets/story.txt"), "rb").read() if dev else fb.pack("data")
    print(json.dumps({"dev": dev, "story": b"Once upon a time" in story, "level": level.number, "flags": fb.flags}))
`;

/** A project with stand-ins for checkouts of the engine and FBUSL. `config` is added to its `kiln.toml`. */
export function createFreebody(files = {}, config = '') {
  return createGame(
    {},
    {
      'kiln.toml': `[pipeline]\nengine = "freebody"\nengine_dir = "deps/Engine"\n${config}`,
      'fbproject.toml': PROJECT,
      'start.py': MAIN,
      'code/level.py': 'number = 7',
      'assets/story.txt': 'Once upon a time',
      'deps/Engine/FreeBodyEngine/__init__.py': ENGINE,
      'deps/Engine/FreeBodyEngine/requirements.py': REQUIREMENTS,
      'deps/Engine/FreeBodyEngine/engine_assets/__init__.py': '',
      'deps/Engine/FreeBodyEngine/engine_assets/shader/line.vert': 'void main() {}',
      'deps/Engine/FreeBodyEngine/lib/native.txt': 'native',
      'deps/Engine/FreeBodyEngine/build/android_recipes/ffmpeg/__init__.py': '',
      'deps/FBUSL/fbusl/__init__.py': '',
      ...files,
    },
  );
}

export function readPak(bytes) {
  expect([bytes.toString('latin1', 0, 4), bytes.readUInt16LE(4)]).toEqual(['FBAP', 1]);
  const entries = {};
  for (let left = bytes.readUInt32LE(6), at = 10; left > 0; left--) {
    const end = at + 2 + bytes.readUInt16LE(at);
    const offset = Number(bytes.readBigUInt64LE(end));
    entries[bytes.toString('utf8', at + 2, end)] = bytes.subarray(offset, offset + bytes.readUInt32LE(end + 8));
    at = end + 12;
  }
  return entries;
}

/** Stages a release, and returns its summary and its three packs. */
export function release(game) {
  const { status, stdout, stderr } = game.kiln('package', '--json', '--no-compile');
  expect(status, stderr).toBe(0);
  const packs = ['data', 'images', 'mesh'].map((name) => [name, readPak(game.read(`dist/assets/${name}.pak`))]);
  return { ...JSON.parse(stdout), stderr, ...Object.fromEntries(packs) };
}

/** The JSON of an `.fbmesh`, with each span replaced by its numbers. */
export function readFbmesh(bytes) {
  expect(bytes.toString('latin1', 0, 4)).toBe('FBMH');
  const start = 8 + bytes.readUInt32LE(4);
  return JSON.parse(bytes.toString('utf8', 8, start), (key, value) => {
    if (value?.offset === undefined) return value;
    const { buffer } = Uint8Array.from(bytes.subarray(start + value.offset, start + value.offset + value.length));
    return [...new (key === 'indices' ? Uint32Array : Float32Array)(buffer)];
  });
}
