#include "panel.hpp"

#include <fmt/core.h>
#include <imgui.h>

#include "muslin/error.hpp"
#include "window.hpp"

namespace muslin::viewer {
namespace {

bool button(const char* label, char key) { return ImGui::Button(label) || was_typed(key); }

void checkbox(const char* label, char key, bool& value) {
  if (ImGui::Checkbox(label, &value)) return;
  if (was_typed(key)) value = !value;
}

/// The value is in SI; the bounds and the format are in `unit`. True once the user lets go.
bool slider(const char* label, double& value, double unit, std::array<float, 2> bounds,
            const char* format) {
  auto shown = static_cast<float>(value / unit);
  const int manner = ImGuiSliderFlags_NoInput | (bounds[0] > 0 ? ImGuiSliderFlags_Logarithmic : 0);
  if (ImGui::SliderFloat(label, &shown, bounds[0], bounds[1], format, manner)) value = unit * shown;
  return ImGui::IsItemDeactivatedAfterEdit();
}

void heading(const char* text) {
  ImGui::Separator();
  ImGui::TextDisabled("%s", text);
}

void show_wind(Air& air) {
  heading(air.density > 0 ? "Wind" : "Wind (this scene has no air until you set one)");
  const Vec3 before = air.wind;
  slider("along X", air.wind.x, 1, {-15, 15}, "%.1f m/s");
  slider("along Z", air.wind.z, 1, {-15, 15}, "%.1f m/s");
  slider("gusts", air.gusts, 0.01, {0, 100}, "%.0f%%");
  if (air.wind != before && air.density == 0) air.density = Air().density;
}

void show_gas(LiveScene& scene) {
  if (scene.state().gas.empty()) return;
  heading("Gas");
  const GasState first = scene.state().gas[0];
  ImGui::Text("%.3g litres at %.0f Pa", 1000 * first.volume, first.pressure);
  if (button("Pump (U)", 'U')) scene.pump(1);
  ImGui::SameLine();
  if (button("Let out (D)", 'D')) scene.pump(-1);
}

}  // namespace

void Panel::show_fabric(LiveScene& scene) {
  heading("Fabric");
  Fabric::Bending& bending = fabric_.bending;
  const std::array changes{slider("weight", fabric_.weight, 1e-3, {20, 1000}, "%.0f g/m2"),
                           slider("warp stretch", fabric_.stretch.warp, 1, {10, 20000}, "%.0f N/m"),
                           slider("weft stretch", fabric_.stretch.weft, 1, {10, 20000}, "%.0f N/m"),
                           slider("shear", fabric_.stretch.shear, 1, {1, 1000}, "%.0f N/m"),
                           slider("warp bending", bending.warp, 1e-6, {0.1F, 1000}, "%.1f uN*m"),
                           slider("weft bending", bending.weft, 1e-6, {0.1F, 1000}, "%.1f uN*m")};
  if (std::ranges::count(changes, true) == 0) return;
  if (changes[4] || changes[5]) bending.bias.reset();
  try {
    scene.set_fabric(fabric_);
    message.clear();
  } catch (const Error& error) {
    message = error.what();
    fabric_ = scene.model().cut.fabrics[0];
  }
}

void Panel::show_timeline(LiveScene& scene) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({300, screen.y - 40});
  ImGui::SetNextWindowSize({screen.x - 310, 0});
  ImGui::Begin("Timeline", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
  int frame = scene.frame();
  const bool goes_back = button("Back (B)", 'B');
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-1);
  const std::string label = fmt::format("{:.2f} s", frame * LiveScene::frame_time);
  if (ImGui::SliderInt("##frame", &frame, scene.first_frame(), scene.latest_frame(), label.c_str(),
                       ImGuiSliderFlags_NoInput) ||
      goes_back) {
    paused = true;
    scene.go_to(goes_back ? frame - 1 : frame);
  }
  ImGui::End();
}

Panel::Wishes Panel::show(LiveScene& scene) {
  ImGui::SetNextWindowPos({10, 10});
  ImGui::SetNextWindowSize({280, 0});
  ImGui::Begin("Controls", nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
  ImGui::PushTextWrapPos();
  ImGui::PushItemWidth(160);
  ImGui::Text("%.2f s, %d vertices", scene.frame() * LiveScene::frame_time,
              scene.surfaces().cloth_points);
  ImGui::Text("Step %.1f ms, %.0f frames/s", 1000 * step_seconds, ImGui::GetIO().Framerate);
  checkbox("Pause (space)", ' ', paused);
  Wishes wishes{.step = button("Step (N)", 'N')};
  paused = paused || wishes.step;
  ImGui::SameLine();
  if (button("Reset (R)", 'R')) scene.reset();
  if (button("Add sphere (S)", 'S')) scene.add_sphere();
  ImGui::SameLine();
  wishes.picture = button("Save picture (P)", 'P');
  wishes.shape = button("Save shape (O)", 'O');

  checkbox("Draw guides for stitches (G)", 'G', draws_guides);
  if (draws_guides) {
    ImGui::TextDisabled("Click points on the cloth. A right click ends a guide.");
    wishes.undo = button("Undo (Z)", 'Z');
    ImGui::SameLine();
    wishes.guides = button("Save guides (K)", 'K');
  }
  heading("Show");
  checkbox("Levels side by side (L)", 'L', look.levels);
  checkbox("Colour by strain (C)", 'C', look.strain);
  show_gas(scene);
  show_wind(scene.air);
  show_fabric(scene);
  if (look.strain) {
    heading("Strain: orange is stretched, blue is squeezed");
    ImGui::SliderFloat("full colour", &look.full_strain, 0.2F, 20, "%.1f%%",
                       ImGuiSliderFlags_NoInput | ImGuiSliderFlags_Logarithmic);
  }
  heading(
      "Drag the cloth or a collider to move it, or the background to orbit. Shift-drag cuts. "
      "Right-click pins. "
      "The wheel zooms; drag it to pan.");
  ImGui::TextUnformatted(message.c_str());
  ImGui::PopItemWidth();
  ImGui::PopTextWrapPos();
  ImGui::End();
  show_timeline(scene);
  return wishes;
}

}  // namespace muslin::viewer
