// Folders, names, and what an output may and may not replace.
#include <fcntl.h>
#include <unistd.h>

#include "cli/shell.h"

SHELL_SUITE(cli_files);

#define CROP "croplet crop --window 0,0,8,8 "

static void copy_photo_to(const char *paths) {
  SUCCEEDS("for path in %s; do mkdir -p \"$(dirname \"$path\")\" && cp photo.jpg \"$path\"; done", paths);
}

Test(cli_files, a_folder_is_mirrored_and_a_bad_file_does_not_stop_it) {
  copy_photo_to("in/A.JPG in/c.jpeg 'in/sub/d e.v2.Jpg' in/._A.JPG in/.cache/f.jpg");
  SUCCEEDS("echo text >in/b.jpg && echo text >in/notes.txt && ln -s .. in/sub/loop && ln -s absent in/dangling.jpg");
  FAILS("croplet: in/b.jpg: ", CROP "in -o out");
  expect_files("out", "A.png c.png sub/d e.v2.png ");
  FAILS("3 of 5 files done, 2 failed", CROP "in// -o deep/er/");
  SUCCEEDS("diff -r out deep/er");
  FAILS("has no .jpg", "mkdir empty && " CROP "empty -o out");
}

Test(cli_files, what_a_walk_skips_is_counted) {
  copy_photo_to("in/a.jpg in/b.png in/sub/c.webp in/._a.jpg in/.cache/d.jpg in/.cache/e.jpg");
  static const char *const commands[] = {"crop in -o out", "resize in --size 2 -o a.npy", "info in"};
  for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
    expect_run(0,
               "croplet: skipped 2 files not named as JPEG: in/b.png, ...\n"
               "croplet: skipped 2 files or folders with a hidden name: in/._a.jpg, ...\n",
               "croplet %s", commands[i]);
}

Test(cli_files, inputs_of_one_name_get_outputs_of_their_own) {
  copy_photo_to("in/a.JPEG in/a.jpg in/a.jpg.jpg in/A.jpg cats/1.jpg dogs/1.jpg pigs/1.jpg");
  expect_run(0, "in/a.jpg: another input has this name, so its output is named a.jpg", CROP "in -o out");
  expect_files("out", "A.png a.JPEG.png a.jpg.jpg.png a.jpg.png ");
  SUCCEEDS(CROP "cats dogs/ -o folders");
  expect_files("folders", "cats/1.png dogs/1.png ");
  expect_run(0, "another input", CROP "cats/1.jpg dogs/1.jpg pigs/1.jpg -o files");
  expect_files("files", "1.jpg-3.png 1.jpg.png 1.png ");
}

Test(cli_files, an_input_is_never_overwritten) {
  SUCCEEDS("cp photo.jpg in.png && ln in.png hard.png && ln -s in.png soft.png && ln -s . here");
  static const char *const ways[] = {"in.png -o in.png",    "in.png -o hard.png",    "in.png -o soft.png",
                                     "soft.png -o in.png",  "in.png -o here/in.png", "in.png -o .",
                                     "- -o in.png <in.png", "in.png -o - >>in.png"};
  for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) FAILS("among the inputs", CROP "--overwrite %s", ways[i]);
  SUCCEEDS("cmp photo.jpg in.png && cmp photo.jpg hard.png && test -L soft.png");

  SUCCEEDS("cat fixtures/crop_window.npy >w.npy && cat formats/uint8.npy >image.npy");
  FAILS("will not overwrite", "croplet crop photo.jpg --window w.npy -o w.npy");
  FAILS("will not overwrite", "croplet glimpse image.npy --size 2 -o image.npy");
  FAILS("will not overwrite", "croplet resize photo.jpg --size 2 -o photo.jpg");
}

Test(cli_files, a_file_under_an_input_folder_is_replaced_only_on_request) {
  copy_photo_to("p/a.jpg");
  SUCCEEDS(
      "mkdir -p p/sub p/.hidden/deep away far soft hard && ln -s p/sub alias && ln -s ../away p/link && "
      "ln -s ../../far p/.hidden/link");
  static const char *const pictures = "p/a.png p/.a.png p/sub/a.png p/.hidden/deep/a.png away/a.png far/a.png";
  SUCCEEDS("for path in %s; do echo original >$path; done; ln -s ../p/sub/a.png soft && ln p/sub/a.png hard", pictures);
  static const char *const ways[] = {"p -o p",
                                     "p -o p/sub",
                                     "p -o p/sub/../sub",
                                     "p -o p/new/../sub/",
                                     "p -o alias",
                                     "p -o alias/..",
                                     "p -o soft",
                                     "p -o hard",
                                     "p -o p/link",
                                     "p -o away",
                                     "p -o p/.hidden/deep",
                                     "p -o p/.hidden/link",
                                     "alias/.. -o \"$PWD/p/sub\"",
                                     "p/*.jpg -o p"};
  for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
    FAILS("in an input folder; --overwrite", CROP "%s", ways[i]);
    FAILS("in an input folder; --overwrite", "croplet resize --size 2 %s", ways[i]);
  }
  FAILS("--overwrite", "croplet resize p --size 2 -o p/.all.npy && croplet resize p --size 2 -o p/.all.npy");
  FAILS("--overwrite", "cd p && croplet glimpse a.jpg --size 2 -o .");
  FAILS("--overwrite", "mkdir p/gone && ln -s absent p/gone/a.png && " CROP "p -o p/gone");
  SUCCEEDS("for path in %s; do echo original | cmp - $path || exit; done", pictures);

  expect_run(0, "skipped", CROP "p -o p/sub --overwrite");
  expect_shape(load("p/sub/a.png"), CLI_UINT8, "(8, 8, 3)");
}

Test(cli_files, a_photo_is_replaced_only_on_request) {
  copy_photo_to("originals/a.jpg originals/b.JPEG small/a.jpg");
  FAILS("may be an original photo; --overwrite", "croplet resize small --shorter-side 4 --quality 90 -o originals");
  FAILS("may be an original photo; --overwrite", "croplet resize --shorter-side 4 -o originals/b.JPEG small/a.jpg");
  SUCCEEDS("cmp photo.jpg originals/a.jpg && cmp photo.jpg originals/b.JPEG");
  SUCCEEDS("croplet resize small --size 4 --quality 90 -o originals --overwrite && ! cmp -s photo.jpg originals/a.jpg");
  SUCCEEDS("croplet resize small --size 5 --quality 90 -o originals");
}

Test(cli_files, a_second_run_needs_the_flag_only_under_an_input_folder) {
  copy_photo_to("p/a.jpg");
  SUCCEEDS(CROP "p -o p/out");
  FAILS("will not overwrite p/out/a.png, which is in an input folder; --overwrite allows it", CROP "p -o p/out");
  for (int run = 0; run < 2; run++) {
    expect_run(0, "skipped",
               CROP "p -o p/out --overwrite && " CROP "p -o p/../out && " CROP "p -o p2 && " CROP "photo.jpg -o out");
    expect_run(0, "skipped", "cd p && " CROP ". -o ../out && " CROP "a.jpg -o a.png");
    expect_run(0, "skipped", "croplet resize p --size 2 --format npy -o - >p/all.npy");
  }
}

Test(cli_files, outputs_that_are_links_to_one_file_lose_no_result_in_silence) {
  SUCCEEDS("mkdir -p in soft hard folders/x && cp photo.jpg in/a.jpg && cp golden/grey.jpg in/b.jpg && " CROP
           "in -o apart");
  SUCCEEDS(": >soft/a.png && ln -s a.png soft/b.png && : >hard/a.png && ln hard/a.png hard/b.png");
  FAILS("soft/a.png, which holds another result", CROP "in -o soft --threads 1 --overwrite");
  expect_same_elements("soft/a.png", "apart/a.png");
  expect_files("soft", "a.png b.png ");
  SUCCEEDS(CROP "in -o hard && diff -r hard apart");

  copy_photo_to("x/1.jpg y/1.jpg");
  FAILS("1 of 2 files done", "ln -s x folders/y && " CROP "x y -o folders --threads 2");
  FAILS("another result",
        "mkdir g && ln -s photo_0.png g/photo_1.png && "
        "croplet glimpse photo.jpg --size 2 --offset 0,0 --offset 0.5,0 -o g");
}

Test(cli_files, a_replaced_file_keeps_its_permissions_and_links) {
  SUCCEEDS("mkdir out && : >out/a.png && chmod 600 out/a.png && ln -s out/a.png link.png && " CROP
           "photo.jpg -o link.png");
  expect_run(0, "600", "test -L link.png && stat -c %%a out/a.png");
  expect_shape(load("out/a.png"), CLI_UINT8, "(8, 8, 3)");
  expect_run(0, "640", "umask 027 && " CROP "photo.jpg -o new.png && stat -c %%a new.png");
}

Test(cli_files, a_failed_write_leaves_what_was_there) {
  SUCCEEDS("mkdir out && echo old >out/a.png");
  FAILS("cannot write out/a.png: File too large", "ulimit -f 8 && croplet crop photo.jpg -o out/a.png");
  FAILS("File too large", "ulimit -f 8 && croplet crop photo.jpg -o out/a.npy");
  FAILS("File too large", "ulimit -f 8 && croplet resize photo.jpg --size 224 -o out/a.npy");
  expect_files("out", "a.png ");
  expect_run(0, "old", "cat out/a.png");
  FAILS("No space left", CROP "photo.jpg -o - >/dev/full");
  FAILS("No space left", "croplet info photo.jpg >/dev/full");
  FAILS("cannot write absent/a.png", CROP "photo.jpg -o absent/a.png");
}

Test(cli_files, a_signal_leaves_no_partial_file) {
  expect_run(143, "",
             "mkdir out; croplet resize photo.jpg --random 1000000 --size 1 -o out/a.npy & "
             "until [ -n \"$(ls -A out)\" ]; do sleep 0.01; done; kill $!; wait $!");
  expect_files("out", "");
}

// The pipe holds the command up while cut.jpg waits in a batch. Finishing that batch would report the file.
Test(cli_files, ctrl_c_does_not_wait_for_the_batch) {
  SUCCEEDS("mkdir out && echo old >out/a.npy && head -c 5000 photo.jpg >cut.jpg && mkfifo pipe");
  expect_run(130, NULL,
             "env --default-signal=INT croplet resize cut.jpg pipe --size 2 -o out/a.npy & "
             "exec 3>pipe; kill -INT $!; wait $!");
  expect_files("out", "a.npy ");
  expect_run(0, "old", "cat out/a.npy");
}

Test(cli_files, a_signal_among_many_writing_threads_leaves_only_whole_files) {
  expect_run(143, "",
             "mkdir out; croplet crop photo.jpg --random 100000 --threads 4 -o out & "
             "until [ -n \"$(ls out)\" ]; do sleep 0.01; done; kill $!; wait $!");
  SUCCEEDS("test -z \"$(find out -name '.*')\" && for path in out/*; do tail -c 8 $path | grep -q IEND || exit; done");
}

Test(cli_files, names_cannot_drive_the_terminal) {
  FAILS("a\\x1b[2J\\x0a.jpg", CROP "\"$(printf 'a\\033[2J\\n.jpg')\" -o a.png");
}

Test(cli_files, only_a_terminal_gets_a_progress_bar) {
  copy_photo_to("in/a.jpg in/b.jpg");
  SUCCEEDS(CROP "in -o out");
  int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  cr_assert(terminal >= 0 && !grantpt(terminal) && !unlockpt(terminal));
  SUCCEEDS(CROP "in -o out 2>%s", ptsname(terminal));
  char shown[1024] = "";
  size_t size = 0;
  for (ssize_t count; (count = read(terminal, shown + size, sizeof shown - 1 - size)) > 0;) size += count;
  cr_expect(strstr(shown, "\r[###############...............] 1/2") && strstr(shown, "2 of 2 files done"), "%s", shown);
  close(terminal);
}
