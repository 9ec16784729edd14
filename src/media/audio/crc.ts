/** The lookup table of a CRC that takes the most significant bit first, as Ogg's and FLAC's do. */
export function crcTable(polynomial: number, bits: number): Int32Array {
  return new Int32Array(256).map((_, byte) => {
    let crc = byte << 24;
    for (let bit = 0; bit < 8; bit++) crc = crc < 0 ? (crc << 1) ^ (polynomial << (32 - bits)) : crc << 1;
    return crc;
  });
}

/** Carries a CRC over `bytes[start..end)`. One narrower than 32 bits lies in the top of the result. */
export function updateCrc(table: Int32Array, crc: number, bytes: Uint8Array, start: number, end: number): number {
  for (let at = start; at < end; at++) crc = (crc << 8) ^ table[(crc >>> 24) ^ bytes[at]];
  return crc;
}
