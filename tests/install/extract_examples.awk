# Writes each C and C++ block of Markdown files to a file in `folder`. A block with no #include becomes the body of a
# function that has the usual headers, a context and a file's bytes.

/^```(c|cpp)$/ {
  language = substr($0, 4)
  body = "#line " (FNR + 1) " \"" FILENAME "\"\n"
  next
}

language && /^```$/ {
  if (body !~ /#include/) {
    header = language == "c" ? "croplet.h" : "croplet.hpp"
    body = "#include <croplet/" header ">\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n" \
           "void example(croplet_context *ctx, const void *bytes, size_t size) {{\n" body "}}\n"
  }
  path = folder "/example-" (++count) "." language
  printf "%s", body > path
  close(path)
  language = ""
}

language { body = body $0 "\n" }
