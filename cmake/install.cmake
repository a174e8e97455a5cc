# The headers, both libraries, the CMake package and the pkg-config file.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(croplet_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/croplet)

install(DIRECTORY include/croplet TYPE INCLUDE)
install(TARGETS croplet croplet_static EXPORT croplet-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT croplet-targets NAMESPACE croplet:: DESTINATION ${croplet_package_dir})
# A project that finds the package compiles against its headers, so unlike a finished binary it can use a later minor
# version than it asks for.
write_basic_package_version_file(${PROJECT_BINARY_DIR}/package/croplet-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES cmake/croplet-config.cmake ${PROJECT_BINARY_DIR}/package/croplet-config-version.cmake
  DESTINATION ${croplet_package_dir})

# Paths start from the .pc file's own folder, so that they hold for `cmake --install --prefix` and for a moved tree.
file(RELATIVE_PATH croplet_pc_includedir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
# Naming libgomp would give it the omp_* calls of a program that clang compiled for its own runtime. That runtime also
# runs gcc's code, so the user's compiler may choose.
list(TRANSFORM croplet_installed_dependencies REPLACE ".*/libgomp\\.[^/]*$" -fopenmp
  OUTPUT_VARIABLE croplet_pc_private_libraries)
list(JOIN croplet_pc_private_libraries " " croplet_pc_private_libraries)
configure_file(cmake/croplet.pc.in package/croplet.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/croplet.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
