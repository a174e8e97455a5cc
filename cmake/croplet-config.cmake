# Gives croplet::croplet (shared) and croplet::croplet_static, and the targets of each component asked for.
include("${CMAKE_CURRENT_LIST_DIR}/croplet-targets.cmake")

# Of two OpenMP runtimes, the one that is linked first gets a program's omp_* calls. So the runtime of the user's
# compiler, if it has one, goes before the one that the static library was compiled for.
get_target_property(croplet_static_needs croplet::croplet_static INTERFACE_LINK_LIBRARIES)
if(croplet_static_needs MATCHES "lib[gi]?omp" AND (CMAKE_C_COMPILER_LOADED OR CMAKE_CXX_COMPILER_LOADED))
  find_package(OpenMP QUIET)
  set_property(TARGET croplet::croplet_static
    PROPERTY INTERFACE_LINK_LIBRARIES ${OpenMP_C_LIBRARIES} ${OpenMP_CXX_LIBRARIES} ${croplet_static_needs})
endif()

foreach(croplet_component IN LISTS croplet_FIND_COMPONENTS)
  include("${CMAKE_CURRENT_LIST_DIR}/croplet-${croplet_component}.cmake" OPTIONAL RESULT_VARIABLE croplet_included)
  if(croplet_included)
    set(croplet_${croplet_component}_FOUND TRUE)
  elseif(croplet_FIND_REQUIRED_${croplet_component})
    set(croplet_FOUND FALSE)
    set(croplet_NOT_FOUND_MESSAGE "croplet was installed without its component '${croplet_component}'")
  endif()
endforeach()
