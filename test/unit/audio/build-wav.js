const u32 = (...values) => Buffer.from(Uint32Array.from(values).buffer);
const chunk = (name, body) => Buffer.concat([Buffer.from(name), u32(body.length), body, Buffer.alloc(body.length % 2)]);

export function tone(frames, frequency = 440, sampleRate = 44_100, level = 0.5) {
  return Float32Array.from(
    { length: frames },
    (_, at) => level * Math.sin((2 * Math.PI * frequency * at) / sampleRate),
  );
}

/** A 16-bit WAV. `loop` is its first and last frame, as samplers write them. */
export function buildWav(channels, { sampleRate = 44_100, loop, encoding = 1 } = {}) {
  const count = channels.length;
  const samples = Int16Array.from({ length: channels[0].length * count }, (_, at) =>
    Math.round(channels[at % count][Math.floor(at / count)] * 32_767),
  );
  const chunks = [
    chunk('fmt ', u32(encoding | (count << 16), sampleRate, sampleRate * count * 2, (count * 2) | (16 << 16))),
    chunk('LIST', Buffer.from('odd')),
    ...(loop ? [chunk('smpl', u32(0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, ...loop, 0, 0))] : []),
    chunk('data', Buffer.from(samples.buffer)),
  ];
  return chunk('RIFF', Buffer.concat([Buffer.from('WAVE'), ...chunks]));
}

/** The bytes of a WAV's data chunk. */
export function dataOf(wav) {
  const at = wav.indexOf('data');
  return wav.subarray(at + 8, at + 8 + wav.readUInt32LE(at + 4));
}
