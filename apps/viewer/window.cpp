#include "window.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>

#include <array>
#include <chrono>
#include <deque>
#include <thread>
#include <utility>
#include <vector>

#include "formats/picture/codecs.hpp"
#include "muslin/error.hpp"

namespace muslin::viewer {
namespace {

constexpr GLuint font_texture = 1;

/// A frame takes one button's change, where it happened, so that slow frames lose no click.
struct Click {
  int button = 0;
  bool down = false;
  ImVec2 place;
};
std::deque<Click> clicks;
std::deque<int> keys;
int typed = 0;

ImVec2 cursor_in(GLFWwindow* window) {
  double x = 0;
  double y = 0;
  glfwGetCursorPos(window, &x, &y);
  return {static_cast<float>(x), static_cast<float>(y)};
}
ImVec2 cursor;

void listen_to(GLFWwindow* window) {
  cursor = cursor_in(window);
  glfwSetCursorPosCallback(window, [](GLFWwindow* /*own*/, double x, double y) {
    cursor = {static_cast<float>(x), static_cast<float>(y)};
  });
  glfwSetMouseButtonCallback(window, [](GLFWwindow* /*own*/, int button, int action, int /*mods*/) {
    if (button < ImGuiMouseButton_COUNT) clicks.push_back({button, action == GLFW_PRESS, cursor});
  });
  glfwSetScrollCallback(window, [](GLFWwindow* /*own*/, double /*x*/, double y) {
    ImGui::GetIO().MouseWheel += static_cast<float>(y);
  });
  glfwSetKeyCallback(window, [](GLFWwindow* own, int key, int /*code*/, int action, int /*mods*/) {
    if (key == GLFW_KEY_LEFT_SHIFT || key == GLFW_KEY_RIGHT_SHIFT) {
      ImGui::GetIO().KeyShift = action != GLFW_RELEASE;
    }
    if (action == GLFW_RELEASE) return;
    if (key == GLFW_KEY_ESCAPE) glfwSetWindowShouldClose(own, GLFW_TRUE);
    keys.push_back(key);
  });
}

void upload_font() {
  unsigned char* pixels = nullptr;
  int width = 0;
  int height = 0;
  ImGui::GetIO().Fonts->GetTexDataAsRGBA32(&pixels, &width, &height);
  glBindTexture(GL_TEXTURE_2D, font_texture);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

void draw_panels(const ImDrawData& data) {
  glPushAttrib(GL_ENABLE_BIT);
  glDisable(GL_LIGHTING);
  glDisable(GL_DEPTH_TEST);
  for (const GLenum feature : {GL_BLEND, GL_SCISSOR_TEST, GL_TEXTURE_2D}) glEnable(feature);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  glBindTexture(GL_TEXTURE_2D, font_texture);
  glMatrixMode(GL_PROJECTION);
  glLoadIdentity();
  glOrtho(0, data.DisplaySize.x, data.DisplaySize.y, 0, -1, 1);
  glMatrixMode(GL_MODELVIEW);
  glLoadIdentity();
  const float scale = data.FramebufferScale.x;
  for (int index = 0; index < data.CmdListsCount; ++index) {
    const ImDrawList& list = *data.CmdLists[index];
    for (const ImDrawCmd& command : list.CmdBuffer) {
      const ImVec4 clip = command.ClipRect;
      glScissor(scale * clip.x, scale * (data.DisplaySize.y - clip.w), scale * (clip.z - clip.x),
                scale * (clip.w - clip.y));
      glBegin(GL_TRIANGLES);
      for (unsigned i = 0; i < command.ElemCount; ++i) {
        const ImDrawVert& vertex = list.VtxBuffer[list.IdxBuffer[command.IdxOffset + i]];
        glColor4ubv(reinterpret_cast<const GLubyte*>(&vertex.col));
        glTexCoord2f(vertex.uv.x, vertex.uv.y);
        glVertex2f(vertex.pos.x, vertex.pos.y);
      }
      glEnd();
    }
  }
  glPopAttrib();
}

}  // namespace

Window::Window() {
  if (glfwInit() == GLFW_TRUE) {
    glfwWindowHint(GLFW_SAMPLES, 4);
    window_ = glfwCreateWindow(1200, 750, "Muslin", nullptr, nullptr);
  }
  if (window_ == nullptr) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    const std::string message = cause != nullptr ? cause : "no reason was given";
    glfwTerminate();
    throw Error("view needs a display with OpenGL, and could not open a window: " + message);
  }
  glfwMakeContextCurrent(window_);
  glfwSwapInterval(0);  // end_frame() keeps the pace, which must not follow the screen's.
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  upload_font();
  listen_to(window_);
}

Window::~Window() {
  ImGui::DestroyContext();
  glfwTerminate();
}

bool Window::begin_frame() {
  glfwPollEvents();
  ImGuiIO& io = ImGui::GetIO();
  std::array<int, 2> size{};
  std::array<int, 2> pixels{};
  glfwGetWindowSize(window_, size.data(), &size[1]);
  glfwGetFramebufferSize(window_, pixels.data(), &pixels[1]);
  glViewport(0, 0, pixels[0], pixels[1]);
  io.DisplaySize = ImVec2(std::max(size[0], 1), std::max(size[1], 1));
  io.DisplayFramebufferScale = {pixels[0] / io.DisplaySize.x, pixels[1] / io.DisplaySize.y};
  const double now = glfwGetTime();
  io.DeltaTime = std::max(now - std::exchange(last_time_, now), 1e-4);

  const ImVec2 before = std::exchange(io.MousePos, clicks.empty() ? cursor : clicks[0].place);
  if (!clicks.empty() && before.x == io.MousePos.x && before.y == io.MousePos.y) {
    io.MouseDown[clicks[0].button] = clicks[0].down;
    clicks.pop_front();
  }
  typed = keys.empty() ? 0 : keys[0];
  if (!keys.empty()) keys.pop_front();
  ImGui::NewFrame();
  return glfwWindowShouldClose(window_) == GLFW_FALSE || typed != 0;
}

void Window::end_frame() {
  ImGui::Render();
  draw_panels(*ImGui::GetDrawData());
  glfwSwapBuffers(window_);
  std::this_thread::sleep_for(std::chrono::duration<double>(last_time_ + 1.0 / 60 - glfwGetTime()));
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

std::string Window::picture() const {
  int width = 0;
  int height = 0;
  glfwGetFramebufferSize(window_, &width, &height);
  std::vector<std::uint8_t> colours(3UL * width * height);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, colours.data());
  return encode_colour_png(colours, width, height);
}

bool was_typed(char key) { return typed == key; }

}  // namespace muslin::viewer
