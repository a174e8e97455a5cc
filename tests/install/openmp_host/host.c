// Succeeds if the program's own OpenMP and croplet's threads both work, before and after a fork:  host photo.jpg
#include <croplet/croplet.h>
#include <err.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { HOST_THREADS = 4, CROPLET_THREADS = 3, ITEMS = 64, SIDE = 200, ROUNDS = 10 };

static uint8_t file[1 << 20], expected[ITEMS][SIDE * SIDE * 3], pixels[ITEMS][SIDE * SIDE * 3];
static size_t file_size;

static int own_number = -1;
#pragma omp threadprivate(own_number)

// One bit for each thread of a region that still has its number from the last one.
static int threads_that_remember(void) {
  int bits = 0;
#pragma omp parallel num_threads(HOST_THREADS) reduction(| : bits)
  {
    bits |= (own_number == omp_get_thread_num()) << omp_get_thread_num();
    own_number = omp_get_thread_num();
  }
  return bits;
}

static void decode(croplet_context *ctx, uint8_t (*output)[SIDE * SIDE * 3]) {
  croplet_jpeg_item items[ITEMS];
  memset(output, 0, sizeof pixels);
  for (int i = 0; i < ITEMS; i++)
    items[i] = (croplet_jpeg_item){.bytes = file,
                                   .size = file_size,
                                   .window = {i, i, SIDE, SIDE},
                                   .image = {.pixels = output[i], .capacity = sizeof output[i]}};
  if (croplet_decode_and_crop_jpeg_batch(ctx, items, ITEMS, NULL)) errx(EXIT_FAILURE, "%s", croplet_error_message(ctx));
}

static void check_threads(croplet_context *ctx) {
  if (croplet_context_threads(ctx) != CROPLET_THREADS) errx(EXIT_FAILURE, "croplet would not use its threads");
  for (int round = 0; round < ROUNDS; round++) {
    decode(ctx, pixels);
    if (memcmp(pixels, expected, sizeof pixels) != 0) errx(EXIT_FAILURE, "threads change the pixels");
  }
}

int main(int argc, char **argv) {
  FILE *stream = fopen(argv[argc - 1], "rb");
  if (!stream) err(EXIT_FAILURE, "%s", argv[argc - 1]);
  file_size = fread(file, 1, sizeof file, stream);
  fclose(stream);
  setenv("CROPLET_CPUS", "8", true);  // so that a small machine runs as many threads

  threads_that_remember();
  croplet_context *ctx = croplet_context_create(1);
  decode(ctx, expected);
  croplet_context_set_pool(ctx, NULL, NULL, CROPLET_THREADS);
  check_threads(ctx);

  pid_t child = fork();
  alarm(120);  // a hang becomes a failure
  check_threads(ctx);
  croplet_context_destroy(ctx);
  if (!child) _exit(EXIT_SUCCESS);
  int status = -1;
  waitpid(child, &status, 0);
  if (status) errx(EXIT_FAILURE, "the child failed");
  if (threads_that_remember() != (1 << HOST_THREADS) - 1) errx(EXIT_FAILURE, "the host's threads were disturbed");
  return EXIT_SUCCESS;
}
