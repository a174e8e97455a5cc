# Included before any target is made, so that all code is built with coverage feedback, ASan and UBSan.
if(NOT CMAKE_C_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "CROPLET_FUZZ needs clang, for libFuzzer")
endif()
add_compile_options(-g -fno-omit-frame-pointer -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=address,undefined)
add_custom_target(fuzzers)

# croplet_fuzzer(name SOURCES files... [LIBRARIES targets...] [SEED_FILES files...] [SEED_COMMAND command...])
#
# Adds fuzz/bin/<name> and its seeds, fuzz/seeds/<name>/, to the build tree, where scripts/fuzz finds them. The seed
# command gets that directory as its last argument.
function(croplet_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 fuzzer "" "" "SOURCES;LIBRARIES;SEED_FILES;SEED_COMMAND")
  set(target fuzz_${name})
  set(seeds ${PROJECT_BINARY_DIR}/fuzz/seeds/${name})
  add_executable(${target} ${fuzzer_SOURCES})
  target_link_libraries(${target} PRIVATE ${fuzzer_LIBRARIES} croplet_static)
  target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz/bin)
  add_dependencies(fuzzers ${target})

  file(MAKE_DIRECTORY ${seeds})
  if(fuzzer_SEED_FILES)
    file(COPY ${fuzzer_SEED_FILES} DESTINATION ${seeds})
  endif()
  if(fuzzer_SEED_COMMAND)
    add_custom_command(TARGET ${target} POST_BUILD COMMAND ${fuzzer_SEED_COMMAND} ${seeds} VERBATIM)
  endif()
endfunction()
