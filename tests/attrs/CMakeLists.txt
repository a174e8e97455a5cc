croplet_test(attrs table_test.c)

# The tables link by themselves, with nothing but their own folder and the public headers in reach.
file(GLOB tables CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/attrs/*.c)
add_executable(attrs_alone alone.c ${tables})
target_include_directories(attrs_alone PRIVATE ${PROJECT_SOURCE_DIR}/include)
add_test(NAME attrs_alone COMMAND attrs_alone)

if(NOT CMAKE_CROSSCOMPILING)
  add_test(NAME attrs_discarded_setters COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_C_COMPILER}
    -DINCLUDE=${PROJECT_SOURCE_DIR}/include -DTABLES=$<TARGET_FILE:attrs_alone>
    -P ${CMAKE_CURRENT_SOURCE_DIR}/discarded_setters.cmake)
endif()
