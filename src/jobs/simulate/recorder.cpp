#include "jobs/simulate/recorder.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <set>

#include "base/binary.hpp"
#include "base/limits.hpp"
#include "base/math.hpp"
#include "base/place.hpp"
#include "base/text.hpp"
#include "formats/files/file.hpp"
#include "formats/files/numbered_files.hpp"
#include "formats/files/output.hpp"
#include "formats/mesh/mesh_file.hpp"
#include "formats/mesh/mtl_file.hpp"
#include "formats/mesh/obj_file.hpp"

namespace muslin {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr std::size_t logged_point = 3 * sizeof(float);

}  // namespace

Recorder::Recorder(fs::path output, std::vector<AnimatedMesh> meshes, double fps)
    : output_(std::move(output)),
      meshes_(std::move(meshes)),
      fps_(fps),
      is_folder_(!is_animation_file(output_)) {
  const std::set<std::string> other_formats{".obj", ".gltf", ".usd", ".usdc", ".usdz",
                                            ".abc", ".fbx",  ".ply", ".toml"};
  if (output_.empty() || other_formats.contains(extension_of(output_))) {
    throw Error(
        fmt::format("'{}': the output must be a folder, or end in .pc2, .mdd, .glb or .usda",
                    output_.string()));
  }
  if (is_folder_) make_folder(output_);
  check_writable(checkpoint_path());
  if (is_folder_) return;
  check_writable(output_);
  check_replaceable(log_path());
  if (std::error_code ignored; fs::exists(output_, ignored)) {
    next_publication_ = Clock::time_point::max();
  }
}

void Recorder::check_room(int first_frame, int last_frame) const {
  double points = 0;
  for (const AnimatedMesh& object : meshes_) {
    points += count(object.mesh.positions);
    if (is_folder_) check_numbered_writable(frame_pattern(object), first_frame, last_frame);
  }
  // No format takes less than the log, which a single file needs beside itself.
  const double bytes = logged_point * points * (last_frame + 1);
  if (extension_of(output_) == ".glb") {
    with_place(output_, [&] {
      check_limit(last_frame + 1, limits::glb_frames);
      check_limit(bytes, {UINT32_MAX, "bytes in a GLB"});
    });
  }
  const double coming = logged_point * points * (last_frame + 1 - first_frame);
  const bool replaces = is_folder_ && fs::exists(frame_path(meshes_[0], last_frame));
  const double needed = is_folder_ ? coming : coming + bytes;
  if (const double free = free_bytes(checkpoint_path()); needed > free && !replaces) {
    throw Error(
        fmt::format("{}: the frames need {:.0f} MB or more, but the disk has {:.0f} MB free",
                    output_.string(), std::ceil(needed / 1e6), std::floor(free / 1e6)));
  }
}

fs::path Recorder::checkpoint_path() const {
  return is_folder_ ? output_ / "muslin.checkpoint" : fs::path(output_.string() + ".checkpoint");
}

fs::path Recorder::log_path() const { return output_.string() + ".frames"; }

fs::path Recorder::frame_pattern(const AnimatedMesh& object) const {
  return output_ / (object.name + "_####.obj");
}

fs::path Recorder::frame_path(const AnimatedMesh& object, int frame) const {
  return numbered_path(frame_pattern(object), frame);
}

std::size_t Recorder::points_in(int frame, int mesh) const {
  return meshes_[mesh].mesh.positions.size() + meshes_[mesh].rips.copies_by(frame);
}

std::size_t Recorder::log_offset(int frame, int mesh) const {
  std::size_t points = 0;
  for (int i = 0; i < count(meshes_); ++i) {
    const int frames = frame + (i < mesh ? 1 : 0);
    points += meshes_[i].mesh.positions.size() * frames;
    for (const Rips::Copy& copy : meshes_[i].rips.copies) {
      points += std::max(frames - copy.frame, 0);
    }
  }
  return points * logged_point;
}

bool Recorder::has_frames(int frames, const fs::path& folder) const {
  std::error_code absent;
  if (!is_folder_) {
    return fs::file_size(folder / log_path().filename(), absent) >= log_offset(frames, 0) &&
           !absent;
  }
  for (const AnimatedMesh& object : meshes_) {
    for (int frame = 0; frame < frames; ++frame) {
      if (!fs::exists(folder / frame_path(object, frame).filename(), absent)) return false;
    }
  }
  return true;
}

std::vector<fs::path> Recorder::files_with_frames(const AnimatedMesh& object) const {
  if (!is_folder_) {
    return fs::exists(log_path()) ? std::vector{log_path()} : std::vector<fs::path>();
  }
  std::vector<fs::path> files;
  for (const auto& [number, file] : files_by_number(frame_pattern(object))) files.push_back(file);
  return files;
}

void Recorder::lock() {
  claim_.reset();
  claim_ = claim(is_folder_ ? output_ : log_path());
}

void Recorder::start(int frames_kept) {
  lock();  // The log may be another file by now.
  frames_ = frames_kept;
  if (std::error_code ignored; frames_kept == 0) fs::remove(checkpoint_path(), ignored);
  if (!has_frames(frames_kept, checkpoint_path().parent_path())) {
    throw Error(fmt::format("{}: frames that came before it are missing; delete it to start again",
                            checkpoint_path().string()));
  }
  if (!is_folder_) return fs::resize_file(log_path(), log_offset(frames_kept, 0));
  for (AnimatedMesh& object : meshes_) copy_materials(object.mesh, object.folder, output_);
}

void Recorder::add(const std::vector<std::vector<Vec3>>& positions) {
  std::string bytes;
  for (int mesh = 0; mesh < count(meshes_); ++mesh) {
    const AnimatedMesh& object = meshes_[mesh];
    std::vector<Vec3> own = positions[mesh];
    for (Vec3& position : own) position = position / object.unit;
    if (is_folder_) {
      PolyMesh now = ripped_mesh(object.mesh, object.rips, frames_);
      now.positions = std::move(own);
      write_bytes(frame_path(object, frames_), obj_text(now));
      continue;
    }
    for (const auto [x, y, z] : own) {
      for (const double value : {x, y, z}) put(bytes, static_cast<float>(value));
    }
  }
  if (!is_folder_) {
    const File log = open_file(log_path(), "ab");
    if (std::fwrite(bytes.data(), 1, bytes.size(), log.get()) != bytes.size() ||
        std::fflush(log.get()) != 0 || fsync(fileno(log.get())) != 0) {
      fail_to("write", log_path());
    }
  }
  ++frames_;
  if (Clock::now() >= next_publication_) publish();
}

std::vector<Vec3> Recorder::read_log(int frame, int mesh) const {
  const std::string bytes =
      read_part(log_path(), log_offset(frame, mesh), points_in(frame, mesh) * logged_point);
  std::vector<Vec3> points;
  for (std::string_view left = bytes; !left.empty();) {
    points.push_back({take<float>(left), take<float>(left), take<float>(left)});
  }
  return points;
}

std::vector<Vec3> Recorder::read(int frame, int mesh) const {
  const fs::path file = is_folder_ ? frame_path(meshes_[mesh], frame) : log_path();
  std::vector<Vec3> points = is_folder_ ? read_mesh(file).positions : read_log(frame, mesh);
  const auto is_usable = [](Vec3 point) { return norm(point) < farthest_coordinate; };
  if (points.size() != points_in(frame, mesh) || !std::ranges::all_of(points, is_usable)) {
    throw Error(fmt::format("{}: frame {} is not as it was written", file.string(), frame));
  }
  for (Vec3& point : points) point = meshes_[mesh].unit * point;
  return points;
}

void Recorder::publish() {
  if (is_folder_ || published_ == frames_) return;
  const Clock::time_point began = Clock::now();
  write_animation(output_, {meshes_, frames_, fps_,
                            [&](int frame, int mesh) { return read_log(frame, mesh); }});
  published_ = frames_;
  constexpr int patience = 20;  // So that rewriting takes 5% of a run at most.
  next_publication_ = Clock::now() + patience * (Clock::now() - began);
}

int Recorder::finish() {
  publish();
  std::error_code ignored;
  fs::remove(checkpoint_path(), ignored);
  if (!is_folder_) fs::remove(log_path(), ignored);
  int stale = 0;
  while (is_folder_ && fs::exists(frame_path(meshes_[0], frames_ + stale), ignored)) ++stale;
  return stale;
}

}  // namespace muslin
