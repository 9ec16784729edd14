#include <stdio.h>
#include <stdlib.h>

#include "EmbeddedAssets.h"

static void require(kiln_result result, const char *what) {
  if (result == KILN_OK) return;
  fprintf(stderr, "%s: %s\n", what, kiln_error(result));
  exit(1);
}

/* An asset by its source path, with a zero byte after it. The caller frees it. */
static unsigned char *load(kiln_pack *pack, const char *path) {
  kiln_entry entry;
  require(kiln_find(pack, path, &entry), path);
  unsigned char *bytes = calloc((size_t)entry.size + 1, 1);
  if (!bytes) abort();
  require(kiln_read(pack, &entry, bytes, (size_t)entry.size), path);
  return bytes;
}

static unsigned big_endian(const unsigned char *bytes) {
  return (unsigned)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

int main(void) {
  enum { PNG_WIDTH = 16, PNG_HEIGHT = 20 };
  kiln_pack pack;
  require(kiln_open_assets(&pack), "the game's assets");

  unsigned char *map = load(&pack, "map.txt");
  unsigned char *flame = load(&pack, "flame.tga"); /* It was cooked into a PNG. */
  printf("%s %s\n%s", kiln_game_name, kiln_game_version, (char *)map);
  printf("flame.tga is a %ux%u %.3s\n", big_endian(flame + PNG_WIDTH), big_endian(flame + PNG_HEIGHT), (char *)flame + 1);

  free(map);
  free(flame);
  kiln_close(&pack);
  return 0;
}
