add_subdirectory(array)
