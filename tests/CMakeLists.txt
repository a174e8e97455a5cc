find_package(PkgConfig REQUIRED)
pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)

# croplet_test(name sources...) builds the Criterion program test_<name>, with the library's internals in reach.
function(croplet_test name)
  add_executable(test_${name} ${ARGN})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(test_${name} PRIVATE _DEFAULT_SOURCE CROPLET_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(test_${name} PRIVATE croplet_static croplet_internals PkgConfig::CRITERION JPEG::JPEG m)
  target_link_libraries(test_${name} PRIVATE $<$<BOOL:${CROPLET_QEMU}>:qemu_shims>)
  add_test(NAME ${name} COMMAND test_${name})
  # A test gets the threads that it asks for, even on a small machine.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT CROPLET_CPUS=8)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(directory ${suite} DIRECTORY)
  add_subdirectory(${directory})
endforeach()
