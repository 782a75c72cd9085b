#include <fmt/core.h>
#include <cstdlib>
#include "base/text.hpp"
#include "formats/files/file.hpp"
#include "formats/mesh/mesh_file.hpp"
#include "jobs/studio/source.hpp"
#include "scene/simulate.hpp"

namespace muslin {
namespace {

namespace fs = std::filesystem;

constexpr std::array cloth_colours{0xb5523bU, 0x3f6c8fU, 0xd1a23aU, 0x5d7f52U};

class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = fs::temp_directory_path() / "muslin-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) fail_to("write", name);
    path = name;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path path;
};

class SceneSource : public Source {
 public:
  SceneSource(const fs::path& path, const WeaveLook& look, std::map<std::string, Rgb> colours,
              const RenderSettings& settings, std::vector<std::string>& warnings)
      : scene_(read_scene(path)), colours_(std::move(colours)) {
    check_names(path);
    frames = std::min(scene_.last_frame, settings.frame.value_or(scene_.last_frame)) + 1;
    fps = scene_.fps;
    run(settings, warnings);
    for (const Scene::Cloth& cloth : scene_.cloths) {
      ClothSettings own = settings.cloth;
      own.unit = cloth.source.unit;
      own.frames = folder_.path / (cloth.source.name + "_#.obj");
      PolyMesh rest = cloth.source.mesh;
      for (int i = 0; i < count(rest.positions); ++i) {
        rest.positions[i] = cloth.positions[i] / own.unit;
      }
      cloths_.push_back(cloth_source(cloth.source.name, std::move(rest),
                                     dyed(look, cloth.source.name), own, warnings));
    }
  }

  void outline(int frame, Subject& subject) override {
    Subject own;
    for (const auto& cloth : cloths_) cloth->outline(frame, own);
    const Box3 box = bounds(own.points);
    for (const Scene::Collider& collider : scene_.colliders) {
      if (collider.shape == Shape::plane) continue;
      for (const Vec3 point : collider.positions_at(frame / scene_.fps)) {
        if (distance(box, point) < diagonal(box) / 2) own.points.push_back(point);
      }
    }
    subject.points.insert(subject.points.end(), own.points.begin(), own.points.end());
  }

  void fill(Stage& stage, int frame, const Camera& camera, const RenderLook& look) override {
    for (const auto& cloth : cloths_) cloth->fill(stage, frame, camera, look);
    for (const Scene::Collider& collider : scene_.colliders) {
      PolyMesh mesh = collider.source.mesh;
      mesh.positions = collider.positions_at(frame / scene_.fps);
      const auto given = colours_.find(collider.source.name);
      stage.add(
          MatteSolid(weld(mesh).mesh, given != colours_.end()
                                          ? given->second
                                          : grey(collider.shape == Shape::plane ? 0.3F : 0.55F)));
    }
  }

 private:
  void check_names(const fs::path& path) const {
    std::vector<std::string_view> names;
    for (const Scene::Cloth& cloth : scene_.cloths) names.push_back(cloth.source.name);
    for (const Scene::Collider& collider : scene_.colliders) names.push_back(collider.source.name);
    for (const auto& [name, colour] : colours_) {
      if (std::ranges::count(names, name) == 0) {
        throw Error(fmt::format("{}: it has nothing named '{}', as the look has{}", path.string(),
                                name, suggest(name, names)));
      }
    }
  }

  void run(const RenderSettings& settings, std::vector<std::string>& warnings) {
    const auto on_frame = [&](double fraction) {
      if (settings.stop && settings.stop()) {
        throw std::runtime_error("interrupted while simulating");
      }
      if (settings.progress) settings.progress(fraction);
    };
    for (Scene::Cloth& cloth : scene_.cloths) cloth.source.mesh.material_libraries.clear();
    const Simulation result = simulate_until(scene_, frames - 1, 0, folder_.path,
                                             {.seed = settings.cloth.seed, .progress = on_frame});
    warnings.insert(warnings.end(), result.warnings.begin(), result.warnings.end());
    converged = result.converged;
  }

  /// A cloth that is given no colour gets one that tells it from the others.
  [[nodiscard]] WeaveLook dyed(WeaveLook look, const std::string& name) const {
    for (const ThreadDirection direction : directions) {
      ThreadLook& threads = look.threads[direction];
      if (colours_.contains(name)) {
        threads.colours = {colours_.at(name)};
        threads.texture.reset();
      } else if (threads.colours.empty() && !look.draft.threads[direction][0].colour) {
        threads.colours = {hex_colour(cloth_colours[cloths_.size() % cloth_colours.size()])};
      }
    }
    return look;
  }

  Scene scene_;
  std::map<std::string, Rgb> colours_;
  ScratchFolder folder_;
  std::vector<std::unique_ptr<Source>> cloths_;
};

}  // namespace

std::unique_ptr<Source> scene_source(const fs::path& path, const WeaveLook& look,
                                     const std::map<std::string, Rgb>& colours,
                                     const RenderSettings& settings,
                                     std::vector<std::string>& warnings) {
  return std::make_unique<SceneSource>(path, look, colours, settings, warnings);
}

}  // namespace muslin
