#include "formats/mesh/gltf/gltf_clips.hpp"
#include <fmt/format.h>
#include <map>
#include "base/disjoint_sets.hpp"
#include "base/text.hpp"

namespace muslin {
namespace {

struct Channel {
  int node = 0;
  Skeleton::Path path = Skeleton::translation;
  Skeleton::Track track;
  bool moves = false;
};

struct Clip {
  std::string name;
  std::vector<Channel> channels;

  [[nodiscard]] bool moves() const { return std::ranges::any_of(channels, &Channel::moves); }
  [[nodiscard]] bool lasts() const {
    return std::ranges::any_of(channels,
                               [](const Channel& own) { return own.track.times.back() > 0; });
  }
};

/// Whether its keys differ by more than an exporter's rounding.
bool changes(const Skeleton::Track& track) {
  constexpr double rounding = 1e-5;
  const std::size_t per_key = track.values.size() / track.times.size();
  for (std::size_t i = per_key; i < track.values.size(); ++i) {
    const double first = track.values[i % per_key];
    if (std::abs(track.values[i] - first) > rounding * std::max(1.0, std::abs(first))) return true;
  }
  return false;
}

/// By node, whether it carries a vertex, also through its children.
std::vector<bool> nodes_in_use(const Skeleton& skeleton) {
  std::vector<bool> is_used(skeleton.nodes.size());
  for (const Skeleton::Part& part : skeleton.parts) {
    for (const Skeleton::Joint& joint : part.joints) {
      for (int node = joint.node; node >= 0 && !is_used[node]; node = skeleton.nodes[node].parent) {
        is_used[node] = true;
      }
    }
  }
  return is_used;
}

/// Without the channels of cameras, lights and the like.
Clip read_clip(GltfData& data, int index, const Skeleton& skeleton,
               const std::vector<bool>& is_used) {
  constexpr std::array<std::string_view, 4> paths{"translation", "rotation", "scale", "weights"};
  const tinygltf::Animation& animation = data.model().animations[index];
  Clip clip{animation.name.empty() ? std::to_string(index) : animation.name};
  for (const tinygltf::AnimationChannel& channel : animation.channels) {
    const auto* name = std::ranges::find(paths, channel.target_path);
    if (name == paths.end() || channel.target_node < 0) continue;
    const auto path = static_cast<Skeleton::Path>(name - paths.begin());
    Skeleton::Track track{item(skeleton.nodes, channel.target_node, "node").tracks[path].rest};
    if (path == Skeleton::weights ? track.rest.empty() : !is_used[channel.target_node]) continue;
    const auto& sampler = item(animation.samplers, channel.sampler, "sampler");
    if (sampler.interpolation == "STEP") track.blend = Skeleton::Track::Blend::step;
    if (sampler.interpolation == "CUBICSPLINE") track.blend = Skeleton::Track::Blend::cubic;
    track.times = data.numbers(sampler.input);
    if (track.times.empty()) continue;
    if (!std::ranges::is_sorted(track.times)) throw Error("an animation's times go backward");
    const std::size_t per_key =
        track.rest.size() * (track.blend == Skeleton::Track::Blend::cubic ? 3 : 1);
    track.values = data.numbers(sampler.output, per_key * track.times.size());
    const bool moves = changes(track);
    clip.channels.push_back({channel.target_node, path, std::move(track), moves});
  }
  return clip;
}

std::string names_of(const std::vector<const Clip*>& clips) {
  std::string names;
  for (const Clip* clip : clips) {
    names += fmt::format("{}'{}'", names.empty() ? "" : ", ", clip->name);
  }
  return names;
}

/// The joints of a skin are one object. A mesh's morph weights are one of their own, since Blender
/// gives shape keys a clip apart.
void check_no_rivals(const std::vector<Clip>& clips, const Skeleton& skeleton) {
  DisjointSets objects(count(skeleton.nodes));
  for (const Skeleton::Part& part : skeleton.parts) {
    for (const Skeleton::Joint& joint : part.joints) objects.join(joint.node, part.joints[0].node);
  }
  const bool any_moves = std::ranges::any_of(clips, &Clip::moves);
  std::map<std::pair<int, bool>, std::vector<const Clip*>> movers;
  for (const Clip& clip : clips) {
    for (const Channel& channel : clip.channels) {
      const bool morphs = channel.path == Skeleton::weights;
      auto& own = movers[{morphs ? channel.node : objects.find(channel.node), morphs}];
      if ((channel.moves || !any_moves) && (own.empty() || own.back() != &clip)) {
        own.push_back(&clip);
      }
    }
  }
  for (const auto& [object, rivals] : movers) {
    if (rivals.size() < 2) continue;
    throw Error(
        fmt::format("{} clips move the same object; choose one, such as clip = \"{}\". They are {}",
                    rivals.size(), rivals[0]->name, names_of(rivals)));
  }
}

}  // namespace

void play_clips(GltfData& data, std::span<const std::string> names, Skeleton& skeleton) {
  const std::vector<bool> is_used = nodes_in_use(skeleton);
  std::vector<Clip> clips(data.model().animations.size());
  std::vector<std::string_view> known(clips.size());
  for (int index = 0; index < count(clips); ++index) {
    clips[index] = read_clip(data, index, skeleton, is_used);
    known[index] = clips[index].name;
  }
  for (const std::string& name : names) {
    if (known.empty() || std::ranges::count(known, name) > 0) continue;
    throw Error(fmt::format("it has no clip '{}'{}", name, suggest(name, known)));
  }
  // A pose that is held plays only where nothing else could be meant.
  const bool any_moves = std::ranges::any_of(clips, &Clip::moves);
  std::erase_if(clips, [&](const Clip& clip) {
    if (!names.empty()) return std::ranges::count(names, clip.name) == 0;
    return any_moves ? !clip.moves() : !clip.lasts();
  });
  if (clips.empty()) throw Error("it has no animation");
  if (names.empty()) check_no_rivals(clips, skeleton);
  // Exporters also key what a clip holds still, which must not stop another clip.
  for (const bool moves : {false, true}) {
    for (Clip& clip : clips) {
      for (Channel& own : clip.channels) {
        if (own.moves == moves) skeleton.nodes[own.node].tracks[own.path] = std::move(own.track);
      }
    }
  }
}

}  // namespace muslin
