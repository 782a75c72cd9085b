// The viewer is a second copy of the program, with OpenGL, so that this one runs without it.

#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "command.hpp"
#include "muslin/error.hpp"

namespace muslin::cli {

void run_view(const Arguments& arguments, Output& /*output*/) {
  if (std::getenv("DISPLAY") == nullptr && std::getenv("WAYLAND_DISPLAY") == nullptr) {
    throw Error("view needs a display, and DISPLAY is not set; simulate needs none");
  }
  const std::filesystem::path viewer = arguments.program.parent_path() / "muslin-view";
  execv(viewer.c_str(), arguments.words);
  throw Error("cannot start " + viewer.string() + "; it is built only with GLFW and Dear ImGui");
}

}  // namespace muslin::cli
