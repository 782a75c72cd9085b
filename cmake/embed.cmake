# muslin_embed(TARGET NAME GLOB...) gives the target the header "embedded/NAME.hpp". It declares
# embedded::NAME, an array with an EmbeddedFile for each matching file.
function(muslin_embed target name)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(entries "")
  foreach(path IN LISTS files)
    get_filename_component(stem ${path} NAME_WE)
    file(READ ${path} text)
    string(APPEND entries "EmbeddedFile{\"${stem}\", R\"text(${text})text\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/embedded/${name}.hpp CONTENT [[
#pragma once
#include <array>
#include "base/embedded_file.hpp"
namespace muslin::embedded {
inline constexpr std::array @name@{@entries@};
}
]] @ONLY)
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()
