#include "cli/shell.h"

SHELL_SUITE(cli_check);

// Compares the first two columns of the table.
static void expect_problems(const char *arguments, const char *rows) {
  FAILS("with a problem", "croplet check %s >table", arguments);
  SUCCEEDS("cut -f 1,2 table >found && printf 'problem\\tfile\\n%s' | diff - found", rows);
}

Test(cli_check, intact_files_pass) {
  SUCCEEDS(
      "mkdir p && cp golden/*.jpg formats/*-16.png p && echo text >p/notes.txt && : >p/.DS_Store && mkfifo p/pipe.jpg");
  expect_run(0, " files checked, 0 with a problem", "croplet check p >table");
  SUCCEEDS("test ! -s table");
  expect_run(0, "skipped 2 files of another format", "croplet check p");
  expect_run(0, "\"skipped\": 3, \"problems\": []}\n", "croplet check p --json");
  expect_run(0, "1 file checked", "croplet check - <photo.jpg");
  FAILS("0 files checked", "mkdir empty && croplet check empty");
}

Test(cli_check, each_kind_of_problem_is_listed_in_order) {
  SUCCEEDS(
      "mkdir -p p/sub && cp photo.jpg p/a.jpg && head -c -40 photo.jpg >p/b.jpg && : >p/c.jpg && "
      "{ head -c 20000 photo.jpg; printf '\\377\\331'; } >p/d.jpg && cp formats/rgb.png p/e.JPEG && "
      "cp photo.jpg p/f.png && cp p/b.jpg p/g && echo '<html>' >p/h.jpg && echo text >p/i.png && ln -s absent p/j.jpg "
      "&& "
      "head -c -12 formats/rgb.png >p/sub/k.png && { head -c -20 formats/rgb.png; head -c 20 /dev/zero; } "
      ">p/sub/l.png");
  for (int threads = 1; threads <= 3; threads += 2)
    expect_problems(threads == 1 ? "p --threads 1" : "p --threads 3",
                    "cut\tp/b.jpg\ncut\tp/c.jpg\ndamaged\tp/d.jpg\nmisnamed\tp/e.JPEG\nmisnamed\tp/f.png\n"
                    "misnamed\tp/g\ncut\tp/g\nmisnamed\tp/h.jpg\nmisnamed\tp/i.png\nunreadable\tp/j.jpg\n"
                    "cut\tp/sub/k.png\ndamaged\tp/sub/l.png\n");
  FAILS("12 files checked, 11 with a problem", "croplet check p");
  FAILS("p/b.jpg\tthe file is cut short\n", "croplet check p");
  FAILS("p/h.jpg\tthis is an HTML file", "croplet check p");
  expect_problems("photo.jpg formats/rgb.png absent --max-pixels 9",
                  "over-limit\tphoto.jpg\nover-limit\tformats/rgb.png\nunreadable\tabsent\n");
}

Test(cli_check, sees_broken_downloads) {
  SUCCEEDS("mkdir p && for name in surplus-mcus swapped-restarts zero-tail; do cp \"$DATA/faults/$name.jpg\" p; done");
  expect_problems("p", "damaged\tp/surplus-mcus.jpg\ndamaged\tp/swapped-restarts.jpg\ncut\tp/zero-tail.jpg\n");
}

// The check decodes at a reduced size, whose pixels do not need all of the data.
Test(cli_check, sees_a_fault_at_the_very_end_of_every_coding) {
  for (int coding = 0; coding < 6; coding++) {
    save_jpeg("a.jpg", (jpeg_recipe){.height = 64,
                                     .width = 64,
                                     .quality = 95,
                                     .content = CONTENT_NOISE,
                                     .scans = coding / 2,
                                     .arithmetic = coding % 2});
    expect_run(0, "0 with a problem", "croplet check a.jpg");
    FAILS("cut\tb.jpg", "head -c -12 a.jpg >b.jpg && croplet check b.jpg");
    if (coding % 2 == 0) FAILS("damaged\tb.jpg", "printf '\\377\\331' >>b.jpg && croplet check b.jpg");
  }
}

Test(cli_check, names_stay_text) {
  // A formula, a quote, a backslash, a tab, a line end, an escape, an accent, a C1 control, and bytes that are no
  // UTF-8.
  SUCCEEDS("mkdir p && : >\"p/$(printf '=\"\\\\\\t\\n\\033\\303\\251\\302\\233\\377\\355\\240\\200.jpg')\"");
  FAILS("\ncut\t./=\"\\x5c\\x09\\x0a\\x1b\303\251\\xc2\\x9b\\xff\\xed\\xa0\\x80.jpg\tthe file is empty\n",
        "cd p && croplet check *");
  FAILS(
      "{\"problem\": \"cut\", \"file\": "
      "\"=\\\"\\\\\\u0009\\u000a\\u001b\303\251\\u009b\\ufffd\\ufffd\\ufffd\\ufffd.jpg\", "
      "\"file_hex\": \"3d225c090a1bc3a9c29bffeda0802e6a7067\", \"detail\": \"the file is empty\"}\n]}\n",
      "cd p && croplet check * --json");
  FAILS("\"file\": \"\360\237\231\202.jpg\", \"detail\"", "croplet check \360\237\231\202.jpg --json");
}
