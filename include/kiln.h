/* kiln.h: reads Kiln's .kpak packs. C99 or C++, any byte order. MIT licence.
 *
 *     kiln_pack pack;
 *     kiln_entry entry;
 *     if (kiln_open_file(&pack, "assets.kpak") == KILN_OK && kiln_find(&pack, "ui/ok.png", &entry) == KILN_OK) {
 *       void *bytes = malloc(entry.size);
 *       kiln_result result = kiln_read(&pack, &entry, bytes, entry.size);
 *     }
 *     kiln_close(&pack);
 *
 * Define before including:
 *     KILN_ZSTD       to read compressed entries; link with libzstd
 *     KILN_NO_STDIO   to leave out kiln_open_file
 *     KILN_NO_VERIFY  to skip the SHA-256 check in kiln_read
 *
 * Nothing here allocates, though libzstd and fopen do. A pack in memory may be shared between threads; one
 * opened from a file may not. Paths are UTF-8 with / separators, and letter case counts.
 */
#ifndef KILN_H
#define KILN_H

#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#ifndef KILN_NO_STDIO
#include <stdio.h>
#endif
#ifdef KILN_ZSTD
#include <zstd.h>
#endif

typedef enum kiln_result {
  KILN_OK = 0,
  KILN_NOT_FOUND,
  KILN_NOT_A_PACK,
  KILN_UNSUPPORTED,
  KILN_DAMAGED,
  KILN_TOO_SMALL,
  KILN_NEEDS_ZSTD,
  KILN_IO_ERROR
} kiln_result;

typedef struct kiln_pack {
  uint32_t entry_count;
  uint32_t asset_count;
  /* The rest is private. */
  uint32_t index_size;
  uint64_t size;
  const unsigned char *memory;
  void *file;
} kiln_pack;

typedef struct kiln_entry {
  uint64_t size; /* of the content */
  uint64_t offset; /* of the stored bytes, from the start of the pack */
  uint64_t stored_size;
  int compressed;
  unsigned char sha256[32];
  /* The rest is private. */
  uint32_t text_offset, text_size;
} kiln_entry;

static inline const char *kiln_error(kiln_result result) {
  switch (result) {
    case KILN_OK: return "no error";
    case KILN_NOT_FOUND: return "not in the pack";
    case KILN_NOT_A_PACK: return "not a .kpak";
    case KILN_UNSUPPORTED: return "the pack needs a newer kiln.h";
    case KILN_DAMAGED: return "the pack is damaged or cut short";
    case KILN_TOO_SMALL: return "the buffer is too small";
    case KILN_NEEDS_ZSTD: return "the entry is compressed: define KILN_ZSTD, or bundle with --no-compress";
    case KILN_IO_ERROR: return "the file cannot be read";
  }
  return "unknown error";
}

/* ---- Private: bytes and checksums ---- */

#define KILN_HEADER_SIZE_ 68u
#define KILN_ENTRY_SIZE_ 72u
#define KILN_ASSET_SIZE_ 12u
#define KILN_GROUP_SIZE_ 12u
#define KILN_FNV_START_ 0x811c9dc5u
#define KILN_CHUNK_ 256u
#define KILN_TRY_(call) do { kiln_result tried_ = (call); if (tried_ != KILN_OK) return tried_; } while (0)

static inline uint32_t kiln_u32_(const unsigned char *at) {
  return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline uint64_t kiln_u64_(const unsigned char *at) { return kiln_u32_(at) | (uint64_t)kiln_u32_(at + 4) << 32; }

static inline uint32_t kiln_fnv_(uint32_t hash, const unsigned char *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) hash = (hash ^ bytes[i]) * 0x01000193u;
  return hash;
}

static inline uint32_t kiln_rotate_(uint32_t word, int bits) { return word >> bits | word << (32 - bits); }

/* FIPS 180-4, section 6.2.2. */
static inline void kiln_sha256_block_(uint32_t state[8], const unsigned char *block) {
  static const uint32_t rounds[64] = {
      0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
      0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
      0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
      0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
      0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
      0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
      0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
      0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};
  uint32_t w[64];
  uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
  uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
  for (int i = 0; i < 16; i++, block += 4) {
    w[i] = (uint32_t)block[0] << 24 | (uint32_t)block[1] << 16 | (uint32_t)block[2] << 8 | (uint32_t)block[3];
  }
  for (int i = 16; i < 64; i++) {
    uint32_t early = kiln_rotate_(w[i - 15], 7) ^ kiln_rotate_(w[i - 15], 18) ^ w[i - 15] >> 3;
    uint32_t late = kiln_rotate_(w[i - 2], 17) ^ kiln_rotate_(w[i - 2], 19) ^ w[i - 2] >> 10;
    w[i] = w[i - 16] + early + w[i - 7] + late;
  }
  for (int i = 0; i < 64; i++) {
    uint32_t mixed_e = kiln_rotate_(e, 6) ^ kiln_rotate_(e, 11) ^ kiln_rotate_(e, 25);
    uint32_t mixed_a = kiln_rotate_(a, 2) ^ kiln_rotate_(a, 13) ^ kiln_rotate_(a, 22);
    uint32_t first = h + mixed_e + ((e & f) ^ (~e & g)) + rounds[i] + w[i];
    uint32_t second = mixed_a + ((a & b) ^ (a & c) ^ (b & c));
    h = g; g = f; f = e; e = d + first;
    d = c; c = b; b = a; a = first + second;
  }
  state[0] += a; state[1] += b; state[2] += c; state[3] += d;
  state[4] += e; state[5] += f; state[6] += g; state[7] += h;
}

#ifndef KILN_NO_STDIO
static inline int kiln_seek_(FILE *file, uint64_t offset) {
#ifdef _WIN32
  return offset <= INT64_MAX && _fseeki64(file, (int64_t)offset, SEEK_SET) == 0;
#else
  return offset <= LONG_MAX && fseek(file, (long)offset, SEEK_SET) == 0;
#endif
}
#endif

/* Every read of the pack goes through here, and is checked against its bounds. */
static inline kiln_result kiln_copy_(const kiln_pack *pack, uint64_t offset, void *to, size_t size) {
  if (offset > pack->size || size > pack->size - offset) return KILN_DAMAGED;
  if (size == 0) return KILN_OK;
#ifndef KILN_NO_STDIO
  if (pack->file) {
    FILE *file = (FILE *)pack->file;
    if (!kiln_seek_(file, offset)) return KILN_IO_ERROR;
    if (fread(to, 1, size, file) == size) return KILN_OK;
    return ferror(file) ? KILN_IO_ERROR : KILN_DAMAGED;
  }
#endif
  memcpy(to, pack->memory + (size_t)offset, size);
  return KILN_OK;
}

/* ---- Private: the index ---- */

/* A string of the index: it starts at `offset`, and its zero byte comes before `end`. */
typedef struct kiln_text_ { uint32_t offset, end; } kiln_text_;

static inline size_t kiln_chunk_size_(uint32_t at, uint32_t end) { return end - at < KILN_CHUNK_ ? end - at : KILN_CHUNK_; }

static inline kiln_result kiln_header_(kiln_pack *pack) {
  unsigned char header[KILN_HEADER_SIZE_];
  unsigned char last;
  kiln_result result = kiln_copy_(pack, 0, header, 4);
  if (result == KILN_IO_ERROR) return result;
  if (result != KILN_OK || memcmp(header, "KPAK", 4) != 0) return KILN_NOT_A_PACK;
  KILN_TRY_(kiln_copy_(pack, 0, header, sizeof header));
  if (kiln_u32_(header + 4) != 1) return KILN_UNSUPPORTED;
  if (kiln_u32_(header + 8) != kiln_fnv_(KILN_FNV_START_, header + 12, sizeof header - 12)) return KILN_DAMAGED;
  uint64_t size = kiln_u64_(header + 16);
  pack->index_size = kiln_u32_(header + 12);
  pack->entry_count = kiln_u32_(header + 56);
  pack->asset_count = kiln_u32_(header + 60);
  uint64_t tables_end = KILN_HEADER_SIZE_ + (uint64_t)pack->entry_count * KILN_ENTRY_SIZE_ +
                        (uint64_t)pack->asset_count * KILN_ASSET_SIZE_ +
                        (uint64_t)kiln_u32_(header + 64) * KILN_GROUP_SIZE_;
  if (tables_end > pack->index_size || pack->index_size > size || size > pack->size) return KILN_DAMAGED;
  pack->size = size;
  return kiln_copy_(pack, size - 1, &last, 1);
}

/* Reads a record and checks it, with its text, against its checksum. */
static inline kiln_result kiln_record_(const kiln_pack *pack, uint32_t offset, unsigned char *record, size_t size,
                                       kiln_text_ *text) {
  unsigned char chunk[KILN_CHUNK_];
  unsigned char last = 1;
  KILN_TRY_(kiln_copy_(pack, offset, record, size));
  uint32_t start = kiln_u32_(record + 4), length = kiln_u32_(record + 8);
  if (start > pack->index_size || length > pack->index_size - start) return KILN_DAMAGED;
  text->offset = start;
  text->end = start + length;
  uint32_t check = kiln_fnv_(KILN_FNV_START_, record + 4, size - 4);
  for (uint32_t at = start; at < text->end;) {
    size_t count = kiln_chunk_size_(at, text->end);
    KILN_TRY_(kiln_copy_(pack, at, chunk, count));
    check = kiln_fnv_(check, chunk, count);
    last = chunk[count - 1];
    at += (uint32_t)count;
  }
  return last == 0 && check == kiln_u32_(record) ? KILN_OK : KILN_DAMAGED;
}

/* Like strcmp of `text` and a wanted name, which is `name` or, where that is NULL, the string `other`. */
static inline kiln_result kiln_compare_(const kiln_pack *pack, kiln_text_ text, const char *name, kiln_text_ other,
                                        int *order) {
  unsigned char ours[KILN_CHUNK_], theirs[KILN_CHUNK_];
  for (;;) {
    size_t count = kiln_chunk_size_(text.offset, text.end);
    if (!name && kiln_chunk_size_(other.offset, other.end) < count) count = other.end - other.offset;
    if (count == 0) return KILN_DAMAGED;
    KILN_TRY_(kiln_copy_(pack, text.offset, ours, count));
    if (!name) KILN_TRY_(kiln_copy_(pack, other.offset, theirs, count));
    for (size_t i = 0; i < count; i++) {
      *order = ours[i] - (name ? (unsigned char)*name++ : theirs[i]);
      if (*order != 0 || ours[i] == 0) return KILN_OK;
    }
    text.offset += (uint32_t)count;
    other.offset += (uint32_t)count;
  }
}

/* Moves to the next string of a record, or gives KILN_NOT_FOUND after its last. */
static inline kiln_result kiln_next_(const kiln_pack *pack, kiln_text_ *text) {
  unsigned char chunk[KILN_CHUNK_];
  while (text->offset < text->end) {
    size_t count = kiln_chunk_size_(text->offset, text->end);
    KILN_TRY_(kiln_copy_(pack, text->offset, chunk, count));
    const unsigned char *zero = (const unsigned char *)memchr(chunk, 0, count);
    text->offset += zero ? (uint32_t)(zero - chunk) + 1 : (uint32_t)count;
    if (zero) break;
  }
  return text->offset < text->end ? KILN_OK : KILN_NOT_FOUND;
}

/* Binary search of the table that starts at `table`. */
static inline kiln_result kiln_search_(const kiln_pack *pack, uint32_t table, uint32_t count, uint32_t record_size,
                                       const char *name, kiln_text_ other, uint32_t *position, kiln_text_ *text) {
  unsigned char record[KILN_ENTRY_SIZE_];
  for (uint32_t low = 0, high = count; low < high;) {
    int order = 0;
    *position = low + (high - low) / 2;
    KILN_TRY_(kiln_record_(pack, table + *position * record_size, record, record_size, text));
    KILN_TRY_(kiln_compare_(pack, *text, name, other, &order));
    if (order == 0) return KILN_OK;
    if (order < 0) low = *position + 1;
    else high = *position;
  }
  return KILN_NOT_FOUND;
}

#ifdef KILN_ZSTD
static inline kiln_result kiln_unzstd_(const kiln_pack *pack, const kiln_entry *entry, void *buffer) {
  if (pack->memory) {
    const unsigned char *stored = pack->memory + (size_t)entry->offset;
    size_t size = ZSTD_decompress(buffer, (size_t)entry->size, stored, (size_t)entry->stored_size);
    return !ZSTD_isError(size) && size == entry->size ? KILN_OK : KILN_DAMAGED;
  }
  unsigned char chunk[8192];
  ZSTD_outBuffer out = {buffer, (size_t)entry->size, 0};
  ZSTD_DCtx *context = ZSTD_createDCtx();
  kiln_result result = context ? KILN_OK : KILN_IO_ERROR;
  size_t pending = 0;
  for (uint64_t done = 0; result == KILN_OK && done < entry->stored_size; done += sizeof chunk) {
    uint64_t left = entry->stored_size - done;
    ZSTD_inBuffer in = {chunk, left < sizeof chunk ? (size_t)left : sizeof chunk, 0};
    result = kiln_copy_(pack, entry->offset + done, chunk, in.size);
    while (result == KILN_OK && in.pos < in.size) {
      size_t read = in.pos, written = out.pos;
      pending = ZSTD_decompressStream(context, &out, &in);
      if (ZSTD_isError(pending) || (in.pos == read && out.pos == written)) result = KILN_DAMAGED;
    }
  }
  ZSTD_freeDCtx(context);
  return result == KILN_OK && (pending != 0 || out.pos != out.size) ? KILN_DAMAGED : result;
}
#endif

/* ---- Opening ---- */

/* Safe after a failed open, and more than once. */
static inline void kiln_close(kiln_pack *pack) {
#ifndef KILN_NO_STDIO
  if (pack->file) fclose((FILE *)pack->file);
#endif
  memset(pack, 0, sizeof *pack);
}

/* The bytes are not copied, and must outlive the pack. */
static inline kiln_result kiln_open_memory(kiln_pack *pack, const void *bytes, size_t size) {
  memset(pack, 0, sizeof *pack);
  if (!bytes) return KILN_NOT_A_PACK;
  pack->memory = (const unsigned char *)bytes;
  pack->size = size;
  kiln_result result = kiln_header_(pack);
  if (result != KILN_OK) kiln_close(pack);
  return result;
}

#ifndef KILN_NO_STDIO
static inline kiln_result kiln_open_file(kiln_pack *pack, const char *path) {
  memset(pack, 0, sizeof *pack);
  pack->file = fopen(path, "rb");
  if (!pack->file) return KILN_IO_ERROR;
  pack->size = UINT64_MAX; /* until the header says */
  kiln_result result = kiln_header_(pack);
  if (result != KILN_OK) kiln_close(pack);
  return result;
}
#endif

/* ---- Finding ---- */

/* Entries are numbered from 0 to entry_count - 1, in strcmp order of their paths. */
static inline kiln_result kiln_entry_at(const kiln_pack *pack, uint32_t position, kiln_entry *entry) {
  unsigned char record[KILN_ENTRY_SIZE_];
  kiln_text_ text;
  if (position >= pack->entry_count) return KILN_NOT_FOUND;
  KILN_TRY_(kiln_record_(pack, KILN_HEADER_SIZE_ + position * KILN_ENTRY_SIZE_, record, sizeof record, &text));
  if (kiln_u32_(record + 12) > 1) return KILN_UNSUPPORTED;
  entry->text_offset = text.offset;
  entry->text_size = text.end - text.offset;
  entry->compressed = record[12];
  entry->offset = kiln_u64_(record + 16);
  entry->stored_size = kiln_u64_(record + 24);
  entry->size = kiln_u64_(record + 32);
  memcpy(entry->sha256, record + 40, sizeof entry->sha256);
  if (entry->offset > pack->size || entry->stored_size > pack->size - entry->offset) return KILN_DAMAGED;
  /* No zstd block of 4 bytes holds more than 128 KiB, which bounds what a caller may be asked to allocate. */
  if (entry->compressed) return entry->size / 32768 <= entry->stored_size ? KILN_OK : KILN_DAMAGED;
  return entry->size == entry->stored_size ? KILN_OK : KILN_DAMAGED;
}

static inline kiln_result kiln_find_entry_(const kiln_pack *pack, const char *name, kiln_text_ other,
                                           kiln_entry *entry) {
  uint32_t position = 0;
  kiln_text_ text;
  KILN_TRY_(kiln_search_(pack, KILN_HEADER_SIZE_, pack->entry_count, KILN_ENTRY_SIZE_, name, other, &position, &text));
  return kiln_entry_at(pack, position, entry);
}

/* Finds a file by its output path, such as "ui/ok.webp". */
static inline kiln_result kiln_find_file(const kiln_pack *pack, const char *path, kiln_entry *entry) {
  kiln_text_ none = {0, 0};
  return kiln_find_entry_(pack, path, none, entry);
}

/* Finds file `number` of an asset by its source path: 0 is the main one, then come mips, pages and the like.
 * A path that names no asset is taken as an output path. */
static inline kiln_result kiln_find_nth(const kiln_pack *pack, const char *source, uint32_t number, kiln_entry *entry) {
  uint32_t position = 0, table = KILN_HEADER_SIZE_ + pack->entry_count * KILN_ENTRY_SIZE_;
  kiln_text_ text = {0, 0};
  kiln_result result = kiln_search_(pack, table, pack->asset_count, KILN_ASSET_SIZE_, source, text, &position, &text);
  if (result == KILN_NOT_FOUND && number == 0) return kiln_find_file(pack, source, entry);
  KILN_TRY_(result);
  do KILN_TRY_(kiln_next_(pack, &text));
  while (number-- > 0);
  return kiln_find_entry_(pack, NULL, text, entry);
}

/* Finds an asset's main file by its source path, such as "ui/ok.png". */
static inline kiln_result kiln_find(const kiln_pack *pack, const char *source, kiln_entry *entry) {
  return kiln_find_nth(pack, source, 0, entry);
}

/* Copies an entry's output path with its zero byte. 4097 bytes always suffice. */
static inline kiln_result kiln_path(const kiln_pack *pack, const kiln_entry *entry, char *path, size_t capacity) {
  size_t count = entry->text_size < capacity ? entry->text_size : capacity;
  KILN_TRY_(kiln_copy_(pack, entry->text_offset, path, count));
  return count > 0 && memchr(path, 0, count) ? KILN_OK : KILN_TOO_SMALL;
}

/* ---- Reading ---- */

/* Checks `entry->size` bytes of content against the entry's SHA-256. */
static inline kiln_result kiln_verify(const kiln_entry *entry, const void *content) {
  uint32_t state[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
  unsigned char tail[128] = {0};
  const unsigned char *bytes = (const unsigned char *)content;
  size_t left = (size_t)entry->size;
  for (; left >= 64; left -= 64, bytes += 64) kiln_sha256_block_(state, bytes);
  size_t tail_size = left < 56 ? 64 : 128;
  if (left > 0) memcpy(tail, bytes, left);
  tail[left] = 0x80;
  for (size_t i = 0; i < 8; i++) tail[tail_size - 1 - i] = (unsigned char)(entry->size << 3 >> 8 * i);
  for (size_t at = 0; at < tail_size; at += 64) kiln_sha256_block_(state, tail + at);
  for (int i = 0; i < 32; i++) {
    if (entry->sha256[i] != (unsigned char)(state[i / 4] >> (24 - 8 * (i % 4)))) return KILN_DAMAGED;
  }
  return KILN_OK;
}

/* The content where it lies, 32-byte aligned if the pack is, and unchecked (see kiln_verify).
 * NULL if the entry is compressed or the pack is not in memory. */
static inline const void *kiln_data(const kiln_pack *pack, const kiln_entry *entry) {
  return pack->memory && !entry->compressed ? pack->memory + (size_t)entry->offset : NULL;
}

/* Writes `entry->size` bytes to `buffer`. */
static inline kiln_result kiln_read(const kiln_pack *pack, const kiln_entry *entry, void *buffer, size_t capacity) {
  if (entry->size > capacity) return KILN_TOO_SMALL;
  if (entry->offset > pack->size || entry->stored_size > pack->size - entry->offset) return KILN_DAMAGED;
  if (entry->compressed) {
#ifdef KILN_ZSTD
    KILN_TRY_(kiln_unzstd_(pack, entry, buffer));
#else
    return KILN_NEEDS_ZSTD;
#endif
  } else {
    KILN_TRY_(kiln_copy_(pack, entry->offset, buffer, (size_t)entry->size));
  }
#ifdef KILN_NO_VERIFY
  return KILN_OK;
#else
  return kiln_verify(entry, buffer);
#endif
}

#endif
