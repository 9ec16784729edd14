/* Drives kiln.h from the command line. It is compiled as C and as C++. */
#include <stdlib.h>

#include "kiln.h"

static unsigned char *load(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  if (!file || fseek(file, 0, SEEK_END) != 0) exit(3);
  *size = (size_t)ftell(file);
  rewind(file);
  /* The block is exactly the pack's size, so that a sanitizer sees any read past it. */
  unsigned char *bytes = (unsigned char *)malloc(*size ? *size : 1);
  if (fread(bytes, 1, *size, file) != *size) exit(3);
  fclose(file);
  return bytes;
}

/* Prints the output path and a checksum of the content, or else the error. */
static void show(const kiln_pack *pack, kiln_result result, const kiln_entry *entry) {
  char path[4097];
  uint32_t sum = 0;
  if (result == KILN_OK) result = kiln_path(pack, entry, path, sizeof path);
  if (result == KILN_OK) {
    size_t size = (size_t)entry->size;
    unsigned char *bytes = (unsigned char *)malloc(size ? size : 1);
    if (size > 0 && kiln_read(pack, entry, bytes, size - 1) != KILN_TOO_SMALL) exit(4);
    result = kiln_read(pack, entry, bytes, size);
    const void *in_place = kiln_data(pack, entry);
    if (result == KILN_OK && in_place && memcmp(in_place, bytes, size) != 0) exit(5);
    for (size_t i = 0; result == KILN_OK && i < size; i++) sum = sum * 31 + bytes[i];
    free(bytes);
  }
  if (result == KILN_OK) printf("%s %lu\n", path, (unsigned long)sum);
  else printf("! %s\n", kiln_error(result));
}

/* reader memory|file PACK[,PACK...] QUERY...
 * A query is =OUTPUT_PATH, or a digit (the file's number) and a source path. Each prints one line for each pack. */
int main(int count, char **arguments) {
  for (char *path = strtok(arguments[2], ","); path; path = strtok(NULL, ",")) {
    kiln_pack pack;
    size_t size = 0;
    unsigned char *bytes = strcmp(arguments[1], "memory") == 0 ? load(path, &size) : NULL;
    kiln_result opened = bytes ? kiln_open_memory(&pack, bytes, size) : kiln_open_file(&pack, path);
    for (int i = 3; i < count; i++) {
      const char *query = arguments[i];
      kiln_entry entry;
      kiln_result found = query[0] == '='   ? kiln_find_file(&pack, query + 1, &entry)
                          : query[0] == '0' ? kiln_find(&pack, query + 1, &entry)
                                            : kiln_find_nth(&pack, query + 1, (uint32_t)(query[0] - '0'), &entry);
      show(&pack, opened == KILN_OK ? found : opened, &entry);
    }
    kiln_close(&pack);
    free(bytes);
  }
  return 0;
}
