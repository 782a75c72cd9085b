# The layers of the library, lowest first. A module may use only modules of earlier layers.
set(MUSLIN_LAYERS
  core sparse geometry image fabric drape "shell|contact" cloth "accurate|realtime" lab
  calibrate yarn render io "exchange|report|scene|curves" look "studio|batch")

function(muslin_layer_of module result)
  set(layer 0)
  foreach(members IN LISTS MUSLIN_LAYERS)
    if(module MATCHES "^(${members})$")
      set(${result} ${layer} PARENT_SCOPE)
      return()
    endif()
    math(EXPR layer "${layer} + 1")
  endforeach()
  message(FATAL_ERROR "Module '${module}' has no place in MUSLIN_LAYERS")
endfunction()

# A target's sources are compiled as one, which halves the time of a build and of clang-tidy. So
# their private names must differ. Highway includes a vector kernel's file again, so that stays apart.
function(muslin_unity target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${MUSLIN_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  foreach(source IN LISTS ARGN)
    file(STRINGS ${source} kernels REGEX "HWY_TARGET_INCLUDE")
    if(kernels)
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()

# muslin_module(NAME [USES modules...] [LIBRARIES targets...]) builds src/NAME as muslin_NAME.
# Its include folder holds one link, to its own sources, so "other/file.hpp" compiles only where
# the other module is among those used.
function(muslin_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LIBRARIES")
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  add_library(muslin_${name} STATIC ${sources})
  set_property(GLOBAL APPEND PROPERTY MUSLIN_MODULES muslin_${name})
  muslin_unity(muslin_${name} ${sources})

  set(include_folder ${PROJECT_BINARY_DIR}/modules/${name})
  file(MAKE_DIRECTORY ${include_folder})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/${name} ${include_folder}/${name} SYMBOLIC)
  target_include_directories(muslin_${name} PUBLIC ${include_folder} ${PROJECT_SOURCE_DIR}/include)
  target_compile_features(muslin_${name} PUBLIC cxx_std_20)
  target_link_libraries(muslin_${name} PRIVATE fmt::fmt ${arg_LIBRARIES})

  muslin_layer_of(${name} own_layer)
  foreach(used IN LISTS arg_USES)
    muslin_layer_of(${used} used_layer)
    if(used_layer GREATER_EQUAL own_layer)
      message(FATAL_ERROR "Module '${name}' may not use '${used}', which is not in a lower layer")
    endif()
    target_link_libraries(muslin_${name} PUBLIC muslin_${used})
  endforeach()
endfunction()
