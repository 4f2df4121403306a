# find_package(sparsely) gives sparsely::sparsely, the shared library, and sparsely::static.
if(TARGET sparsely::sparsely)
  return()
endif()
get_filename_component(_sparsely_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(sparsely::sparsely SHARED IMPORTED)
set_target_properties(sparsely::sparsely PROPERTIES
  IMPORTED_LOCATION "${_sparsely_prefix}/lib/libsparsely_capi.so"
  IMPORTED_NO_SONAME TRUE
  INTERFACE_INCLUDE_DIRECTORIES "${_sparsely_prefix}/include")

add_library(sparsely::static STATIC IMPORTED)
set_target_properties(sparsely::static PROPERTIES
  IMPORTED_LOCATION "${_sparsely_prefix}/lib/libsparsely_capi.a"
  INTERFACE_INCLUDE_DIRECTORIES "${_sparsely_prefix}/include"
  INTERFACE_LINK_LIBRARIES "util;rt;pthread;m;dl")

unset(_sparsely_prefix)
