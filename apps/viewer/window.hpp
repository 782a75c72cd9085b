#pragma once

#include <string>

struct GLFWwindow;

namespace muslin::viewer {

/// A window with OpenGL 2.1 and Dear ImGui, through which all input arrives.
class Window {
 public:
  /// Throws Error if there is no display, or no OpenGL on it.
  Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Takes the input. False once the user has closed the window.
  bool begin_frame();

  /// Draws the panels over the scene, and shows both.
  void end_frame();

  void set_title(const std::string& title);

  /// What has been drawn so far, as a PNG file.
  [[nodiscard]] std::string picture() const;

 private:
  GLFWwindow* window_ = nullptr;
  std::string title_;
  double last_time_ = 0;
};

/// An ASCII capital, a digit or a space.
bool was_typed(char key);

}  // namespace muslin::viewer
