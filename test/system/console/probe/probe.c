/* Draws every level of every embedded TPL with the console's own texture unit, and logs the pixels that come out.
   It uses no SDK: the graphics processor is driven through its command pipe. */
#include <stdint.h>

#include "EmbeddedAssets.h"

#define REGISTER(type, address) (*(volatile type *)(address))
#define PIPE(type) REGISTER(type, 0xCC008000)
#define PHYSICAL(pointer) ((uint32_t)(pointer) & 0x1FFFFFFF)

enum { SCREEN_WIDTH = 640, SCREEN_HEIGHT = 480, SCREEN_ORIGIN = 342 };
enum { FIFO_START = 0x01000000, FIFO_SIZE = 0x10000 };
enum { TEXTURE_COLOUR = 8, TEXTURE_ALPHA = 9 };

typedef struct {
  uint16_t height, width;
  uint32_t format, data, wrap_s, wrap_t, min_filter, mag_filter;
  float bias;
  uint8_t edge_lod, min_lod, max_lod, unused;
} TplImage;

typedef struct {
  uint16_t entries, unused;
  uint32_t format, data;
} TplPalette;

typedef struct {
  uint32_t magic, count, table, image, palette;
} TplFile;

/* The boot ROM's serial port, on the expansion bus. Dolphin logs what is sent to it. */
static void serial_send(uint32_t word, int bytes) {
  REGISTER(uint32_t, 0xCC006810) = word;
  REGISTER(uint32_t, 0xCC00680C) = (bytes - 1) << 4 | 5;
  while (REGISTER(uint32_t, 0xCC00680C) & 1) {}
}

static void print(const char *text) {
  REGISTER(uint32_t, 0xCC006800) = 0x130;
  serial_send(0xA0010000, 4);
  for (; *text; text++) serial_send((uint32_t)*text << 24, 1);
  REGISTER(uint32_t, 0xCC006800) = 0;
}

static void print_hex(uint32_t value) {
  char text[10];
  text[0] = ' ';
  text[9] = 0;
  for (int at = 8; at > 0; at--, value >>= 4) text[at] = "0123456789abcdef"[value & 15];
  print(text);
}

static void set_raster(uint8_t address, uint32_t value) {
  PIPE(uint8_t) = 0x61;
  PIPE(uint32_t) = address << 24 | value;
}

static void set_vertex_format(uint8_t address, uint32_t value) {
  PIPE(uint8_t) = 0x08;
  PIPE(uint8_t) = address;
  PIPE(uint32_t) = value;
}

static void set_transform(uint16_t address, int count, const void *words) {
  PIPE(uint8_t) = 0x10;
  PIPE(uint32_t) = (count - 1) << 16 | address;
  for (int index = 0; index < count * 4; index++) PIPE(uint8_t) = ((const uint8_t *)words)[index];
}

static void set_transform_word(uint16_t address, uint32_t value) { set_transform(address, 1, &value); }

static void start_pipe(void) {
  const uint32_t end = FIFO_START + FIFO_SIZE - 32;
  /* Base, end, high and low water marks, distance, write pointer and read pointer. */
  const uint32_t fifo[] = {FIFO_START, end, FIFO_SIZE / 4 * 3, FIFO_SIZE / 4, 0, FIFO_START, FIFO_START};
  REGISTER(uint16_t, 0xCC000002) = 0;
  for (int index = 0; index < 7; index++) {
    REGISTER(uint16_t, 0xCC000020 + 4 * index) = fifo[index];
    REGISTER(uint16_t, 0xCC000022 + 4 * index) = fifo[index] >> 16;
  }
  REGISTER(uint32_t, 0xCC00300C) = FIFO_START;
  REGISTER(uint32_t, 0xCC003010) = end;
  REGISTER(uint32_t, 0xCC003014) = FIFO_START;
  REGISTER(uint16_t, 0xCC000002) = 0x11;
}

/* One unit is one pixel, from the top left. A vertex is four floats: x, y, s and t. */
static void set_up_geometry(void) {
  static const float identity[12] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
  static const float viewport[6] = {SCREEN_WIDTH / 2, -SCREEN_HEIGHT / 2, 0xFFFFFF, SCREEN_ORIGIN + SCREEN_WIDTH / 2,
                                    SCREEN_ORIGIN + SCREEN_HEIGHT / 2, 0xFFFFFF};
  static const float projection[6] = {2.0f / SCREEN_WIDTH, -1, -2.0f / SCREEN_HEIGHT, 1, -1, -0.5f};
  set_vertex_format(0x30, 0);                                    /* matrix 0 for everything */
  set_vertex_format(0x50, 1 << 9);                               /* a position */
  set_vertex_format(0x60, 1);                                    /* one texture coordinate */
  set_vertex_format(0x70, 4 << 1 | 1 << 21 | 4 << 22 | 1 << 30); /* two floats each */
  set_vertex_format(0x80, 1u << 31);
  set_transform(0, 12, identity);
  set_transform_word(0x1008, 1 << 4); /* inputs: one texture coordinate */
  set_transform_word(0x1009, 0);      /* no colour channels */
  set_transform_word(0x1012, 0);      /* no second texture matrix */
  set_transform_word(0x1018, 0);
  set_transform(0x101A, 6, viewport);
  set_transform(0x1020, 6, projection);
  set_transform_word(0x1026, 1);      /* orthographic */
  set_transform_word(0x103F, 1);      /* one generated coordinate, */
  set_transform_word(0x1040, 5 << 7); /* taken from the vertex */
}

static void set_up_raster(void) {
  set_raster(0x00, 1); /* one coordinate, one stage, no culling */
  set_raster(0x20, SCREEN_ORIGIN << 12 | SCREEN_ORIGIN);
  set_raster(0x21, (SCREEN_ORIGIN + SCREEN_WIDTH - 1) << 12 | (SCREEN_ORIGIN + SCREEN_HEIGHT - 1));
  set_raster(0x59, SCREEN_ORIGIN / 2 << 10 | SCREEN_ORIGIN / 2);
  set_raster(0x28, 1 << 6 | 7 << 7);   /* the stage samples texture 0 */
  set_raster(0x40, 0);                 /* no depth test */
  set_raster(0x41, 1 << 3);            /* write colour, without blending or dither */
  set_raster(0x43, 0);                 /* 8 bits a channel */
  set_raster(0xC1, 0x08FFC0);          /* the stage's alpha is the texture's */
  set_raster(0xF3, 7 << 16 | 7 << 19); /* the alpha test always passes */
  set_raster(0xF6, 0 | 1 << 2);        /* channels in their own order */
  set_raster(0xF7, 2 | 3 << 2);
}

static void bind(const uint8_t *tpl, const TplImage *image, int level) {
  const uint32_t palette_offset = ((const TplFile *)tpl)->palette;
  if (palette_offset) {
    const TplPalette *palette = (const TplPalette *)(tpl + palette_offset);
    const uint32_t slot = 0x200;
    set_raster(0x64, PHYSICAL(tpl + palette->data) >> 5);
    set_raster(0x65, slot | (palette->entries + 15) / 16 << 10);
    set_raster(0x98, slot | palette->format << 10);
  }
  set_raster(0x80, image->max_lod ? 1 << 5 : 0);   /* nearest texel of the nearest level, */
  set_raster(0x84, level * 16 | level * 16 << 8); /* which is held at this one */
  set_raster(0x88, (image->width - 1) | (image->height - 1) << 10 | image->format << 20);
  set_raster(0x8C, 3 << 15 | 3 << 18);
  set_raster(0x90, 0x4000 | 3 << 15 | 3 << 18);
  set_raster(0x94, PHYSICAL(tpl + image->data) >> 5);
  set_raster(0x30, image->width - 1);
  set_raster(0x31, image->height - 1);
}

static void draw(int top, int width, int height, int source) {
  set_raster(0xC0, 0x08FFF0 | source);
  PIPE(uint8_t) = 0x80; /* a quad */
  PIPE(uint16_t) = 4;
  for (int corner = 0; corner < 4; corner++) {
    const int right = corner == 1 || corner == 2, bottom = corner >= 2;
    PIPE(float) = right * width;
    PIPE(float) = top + bottom * height;
    PIPE(float) = right;
    PIPE(float) = bottom;
  }
}

static void finish_drawing(void) {
  set_raster(0x45, 2);
  for (int index = 0; index < 64; index++) PIPE(uint8_t) = 0;
  for (volatile int wait = 0; wait < 100000; wait++) {}
}

static uint32_t peek(int x, int y) { return REGISTER(uint32_t, 0xC8000000 | y << 12 | x << 2); }

/* The frame buffer keeps no alpha, so alpha is drawn as grey below the colour. */
static void report(const char *name, const uint8_t *tpl) {
  const TplImage *image = (const TplImage *)(tpl + ((const TplFile *)tpl)->image);
  for (int level = 0; level <= image->max_lod; level++) {
    const int width = image->width >> level ?: 1, height = image->height >> level ?: 1;
    bind(tpl, image, level);
    draw(0, width, height, TEXTURE_COLOUR);
    draw(height, width, height, TEXTURE_ALPHA);
    finish_drawing();
    for (int y = 0; y < height; y++) {
      print("ROW ");
      print(name);
      print_hex(level);
      for (int x = 0; x < width; x++) print_hex(peek(x, y) << 8 | (peek(x, height + y) & 255));
      print("\r");
    }
  }
}

/* Only a Wii's loader fills in the size of its second memory. */
static const char *console_name(void) { return REGISTER(uint32_t, 0x80003118) ? "wii" : "gamecube"; }

/* All that kiln.h needs of a C library. */
void *memcpy(void *to, const void *from, size_t size) {
  for (size_t at = 0; at < size; at++) ((volatile char *)to)[at] = ((const char *)from)[at];
  return to;
}

void *memset(void *to, int value, size_t size) {
  for (size_t at = 0; at < size; at++) ((volatile char *)to)[at] = value;
  return to;
}

void *memchr(const void *bytes, int value, size_t size) {
  for (uint8_t *at = (uint8_t *)bytes; size > 0; size--, at++) {
    if (*at == value) return at;
  }
  return NULL;
}

int memcmp(const void *first, const void *second, size_t size) {
  const uint8_t *a = first, *b = second;
  for (; size > 0; size--, a++, b++) {
    if (*a != *b) return *a - *b;
  }
  return 0;
}

int main(void) {
  print("CONSOLE ");
  print(console_name());
  print("\r");
  start_pipe();
  set_up_geometry();
  set_up_raster();
  kiln_pack pack;
  kiln_entry entry;
  char path[64];
  if (kiln_open_memory(&pack, kiln_embedded_pack, kiln_embedded_pack_size) != KILN_OK) print("NO PACK\r");
  for (uint32_t index = 0; kiln_entry_at(&pack, index, &entry) == KILN_OK; index++) {
    const TplFile *file = kiln_data(&pack, &entry);
    if (file->magic == 0x0020AF30 && kiln_path(&pack, &entry, path, sizeof path) == KILN_OK) {
      report(path, (const uint8_t *)file);
    }
  }
  print("FINISHED\r");
  return 0;
}
