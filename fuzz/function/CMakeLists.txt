if(NOT CROPLET_FUNCTION)
  return()
endif()

file(GLOB messages ${PROJECT_SOURCE_DIR}/data/fixtures/*.pb)
croplet_fuzzer(function_register SOURCES register_fuzzer.c run.c LIBRARIES croplet::function_static SEED_FILES ${messages})
croplet_fuzzer(function_call SOURCES call_fuzzer.c run.c ${PROJECT_SOURCE_DIR}/tests/function/builder.c
  LIBRARIES croplet::function_static)
foreach(target IN ITEMS fuzz_function_register fuzz_function_call)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${target} PRIVATE SAMPLE_JPEG="${PROJECT_SOURCE_DIR}/data/fixtures/image.jpg")
endforeach()
