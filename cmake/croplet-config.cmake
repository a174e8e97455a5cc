# Gives croplet::croplet (shared) and croplet::croplet_static, and the targets of each component asked for.
include("${CMAKE_CURRENT_LIST_DIR}/croplet-targets.cmake")

foreach(croplet_component IN LISTS croplet_FIND_COMPONENTS)
  include("${CMAKE_CURRENT_LIST_DIR}/croplet-${croplet_component}.cmake" OPTIONAL RESULT_VARIABLE croplet_included)
  if(croplet_included)
    set(croplet_${croplet_component}_FOUND TRUE)
  elseif(croplet_FIND_REQUIRED_${croplet_component})
    set(croplet_FOUND FALSE)
    set(croplet_NOT_FOUND_MESSAGE "croplet was installed without its component '${croplet_component}'")
  endif()
endforeach()
