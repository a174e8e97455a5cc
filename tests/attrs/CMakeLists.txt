croplet_test(attrs table_test.c)

# The tables link by themselves, with nothing but their own folder and the public headers in reach.
file(GLOB tables CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/attrs/*.c)
add_library(attrs_tables OBJECT ${tables})
target_include_directories(attrs_tables PUBLIC ${PROJECT_SOURCE_DIR}/include)
# Listed a second time, they would make clang-tidy read each file twice in one process, and misread va_list.
set_target_properties(attrs_tables PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
add_executable(attrs_alone alone.c)
target_link_libraries(attrs_alone PRIVATE attrs_tables)
add_test(NAME attrs_alone COMMAND attrs_alone)

if(NOT CMAKE_CROSSCOMPILING)
  add_test(NAME attrs_discarded_setters COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_C_COMPILER}
    -DINCLUDE=${PROJECT_SOURCE_DIR}/include -DTABLES=$<TARGET_FILE:attrs_alone>
    -P ${CMAKE_CURRENT_SOURCE_DIR}/discarded_setters.cmake)
endif()
