// Turns JPEG files into a classifier's input on the program's own threads, not OpenMP's:  own_pool a.jpg b.jpg ...
#include <croplet/croplet.hpp>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

// Stands in for an engine's pool. All that croplet asks is a parallel loop.
struct Pool {
  size_t jobs_run = 0;

  static void Run(void *pool, size_t count, void (*job)(void *, size_t), void *argument) {
    std::vector<std::thread> threads;
    for (size_t i = 0; i < count; i++) threads.emplace_back(job, argument, i);
    for (std::thread &thread : threads) thread.join();
    static_cast<Pool *>(pool)->jobs_run += count;
  }
};

int main(int argc, char **argv) {
  std::vector<std::string> files;
  for (int i = 1; i < argc; i++) {
    std::ifstream stream(argv[i], std::ios::binary);
    files.emplace_back(std::istreambuf_iterator<char>(stream), std::istreambuf_iterator<char>());
  }
  std::vector<croplet_resize_item> items(files.size());
  for (size_t i = 0; i < files.size(); i++) {
    items[i].bytes = files[i].data();
    items[i].size = files[i].size();
    items[i].window = CROPLET_WHOLE_IMAGE;
  }

  Pool pool;
  croplet::Context ctx = croplet::MakeContext();
  croplet_context_set_pool(ctx.get(), Pool::Run, &pool, 4);

  constexpr int kSide = 224, kElements = 3 * kSide * kSide;
  auto jpeg = croplet::DecodeAndCropJpeg::Attrs().Channels(3).DctMethod("INTEGER_ACCURATE");
  auto resize = croplet::Resize::Attrs().Antialias(true).Layout("NCHW").Scale(1.0F / 255);
  std::vector<float> tensor(items.size() * kElements);
  croplet_status status = croplet_decode_crop_resize(ctx.get(), items.data(), items.size(), &jpeg, &resize,
                                                     {tensor.data(), tensor.size() * sizeof(float), kSide, kSide});

  for (size_t i = 0; i < items.size(); i++) {
    const float *image = &tensor[i * kElements];
    if (items[i].status == CROPLET_OK)
      std::printf("%s: mean %.2f\n", argv[i + 1], std::accumulate(image, image + kElements, 0.0) / kElements);
    else
      std::printf("%s: %s\n", argv[i + 1], items[i].message);
  }
  std::printf("%zu jobs ran on the pool\n", pool.jobs_run);
  return status != CROPLET_OK;
}
