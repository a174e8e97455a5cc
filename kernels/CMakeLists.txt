add_subdirectory(core)
add_subdirectory(jpeg)
add_subdirectory(resize)
