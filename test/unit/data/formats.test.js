import { expect, test } from 'vitest';
import { KilnError } from '../../../src/base/errors.ts';
import { decodeJson, minifyJson, parseJson, scanJson } from '../../../src/media/data/json.ts';
import { findDescriptor } from '../../../src/media/data/read-descriptor.ts';
import { mutate, seeded } from '../../support/random.js';

const TRICKY = '{ "2": 1.10, "1": [ 12345678901234567890, -0, 1E+2, {}, [ ], null ],\r\n\t"a \\" \\\\": "é \\u00e9 " }';

test('minifying changes no number, escape or key order', () => {
  expect(Buffer.from(minifyJson(TRICKY)).toString()).toBe(
    '{"2":1.10,"1":[12345678901234567890,-0,1E+2,{},[],null],"a \\" \\\\":"é \\u00e9 "}',
  );
});

test('a JSON error gives its line', () => {
  expect(() => parseJson('{\n"a": 1,\n}')).toThrow(expect.objectContaining({ line: 3 }));
  expect(() => parseJson('['.repeat(100_000))).toThrow('the end of the file');
});

test('UTF-16 JSON that is cut inside a character is refused by name', () => {
  const bytes = Buffer.from('\ufeff{"a":1}', 'utf16le');
  expect(decodeJson(bytes)).toBe('{"a":1}');
  expect(() => decodeJson(bytes.subarray(0, -1))).toThrow(KilnError);
});

test('the scanner accepts exactly what JSON.parse does', () => {
  const random = seeded(1);
  const accepts = (parse, text) => {
    try {
      parse(text);
      return true;
    } catch {
      return false;
    }
  };
  for (let round = 0; round < 3000; round++) {
    const text = [...TRICKY]
      .toSpliced(random.below(TRICKY.length), random.below(3), random.pick('{}[],:"\\ 0.e-\n'))
      .join('');
    expect(accepts(scanJson, text), text).toBe(accepts(JSON.parse, text));
  }
});

/** Each takes the names to refer to. `a.png` also appears where it is not a reference. */
const DESCRIPTORS = {
  'Tiled map': (a, b) =>
    `{"tiledversion":"1.10", "layers":[{"name":"a.png","layers":[{"image":"${a}"}]}],"tilesets":[{"source": "${b}"}]}`,
  'Tiled objects': (a, b) =>
    `{"tilewidth":8,"tilesets":[],"layers":[{"objects":[{"template":"${a}","properties":[{"type":"string","value":"a.png"},{"type":"file","value":"${b}"}]}]}]}`,
  'old Tiled tileset': (a, b) =>
    `{"tilewidth":8,"tiles":{"0":{"image":"${a}"},"1":{"image":"${b}"}},"properties":{"image":"a.png"}}`,
  'Tiled template': (a) => `{"type":"template","object":{"gid":1},"tileset":{"firstgid":1,"source":"${a}"}}`,
  'Tiled world': (a) => `{"maps":[{"fileName":"${a}"}],"type":"world"}`,
  TMX: (a, b) =>
    `\ufeff<?xml version="1.0"?>\r\n<map><!-- <image source="a.png"/> --><tileset name="a>b" source = '${a}'/><property name="p" value="a.png"/><object template="${b}"/></map>`,
  'BMFont text': (a, b) =>
    `info face="a.png" size=8\r\npage id=0 file="${a}"\r\npage id=1 file="${b}"\r\nchars count=0`,
  'BMFont XML': (a) => `<font><pages><page id="0" file="${a}"/></pages></font>`,
  'BMFont JSON': (a, b) => `{"pages":["${a}","${b}"],"chars":[]}`,
  'BMFont binary': (a, b) =>
    `BMF\x03\x01\x01\0\0\0x\x03${String.fromCharCode(a.length * 2 + 2)}\0\0\0${a}\0${b}\0\x04\0\0\0\0`,
  Spine: (a, b) =>
    `\r\n${a}\r\nsize: 8,8\r\na.png\r\n  xy: 0, 0\r\n\r\n${b}\r\n\tsize: 8, 8\r\narm\r\n\tbounds: 0,0,1,1\r\n`,
  'Spine with CR line ends': (a, b) => `${a}\rsize: 8,8\ra.png\r  xy: 0, 0\r\r${b}\rsize: 8,8\r`,
  TexturePacker: (a) => `{"frames":{"a.png":{"image":"a.png"}},"meta":{"image":"${a}"}}`,
  'Phaser multiatlas': (a, b) => `{"textures":[{"image":"${a}","frames":[]},{"image":"${b}","frames":[]}]}`,
  Starling: (a) => `<TextureAtlas imagePath="${a}"><SubTexture name="a.png"/></TextureAtlas>`,
};

test.each(Object.entries(DESCRIPTORS))('%s: the references change, and nothing else', (_, make) => {
  const descriptor = findDescriptor(Buffer.from(make('a.png', 'b.png')), '.atlas');
  const rewritten = descriptor.rewrite(descriptor.references.map(({ target }) => target.replace('png', '1f.webp')));
  expect(Buffer.from(rewritten).toString()).toBe(make('a.1f.webp', 'b.1f.webp').replace('\ufeff', ''));
});

test('names are escaped as their format needs', () => {
  const xml = findDescriptor(Buffer.from(DESCRIPTORS.Starling('a&amp;&#233;&#x41;.png')));
  expect(xml.references[0].target).toBe('a&éA.png');
  expect(xml.rewrite(['$&"<.png'])).toBe(DESCRIPTORS.Starling('$&#38;&#34;&#60;.png'));
  const json = findDescriptor(Buffer.from(DESCRIPTORS.TexturePacker('..\\/a.png')));
  expect(json.references[0].target).toBe('../a.png');
  expect(JSON.parse(json.rewrite(['"a".png'])).meta.image).toBe('"a".png');
});

test.each([
  'export const a = <map><image source="a"/></map>;',
  '<html><image source="a"/></html>',
  '{"image":"a"}',
  'type A = {\n  icon: Icons.Name\n  size: number\n}',
  '',
])('%j is no descriptor', (text) => expect(findDescriptor(Buffer.from(text), '.tsx')).toBeUndefined());

test('a damaged descriptor is read or refused by name', () => {
  const random = seeded(2);
  let refused = 0;
  for (let round = 0; round < 3000; round++) {
    const bytes = mutate(random.pick(Object.values(DESCRIPTORS))('a.png', 'b.png'), random);
    try {
      const descriptor = findDescriptor(bytes, '.atlas');
      descriptor?.rewrite(descriptor.references.map(() => 'c.png'));
    } catch (error) {
      expect(error).toBeInstanceOf(KilnError);
      refused++;
    }
  }
  expect(refused).toBeGreaterThan(0);
});
