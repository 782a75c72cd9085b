#include "solvers/realtime/contact/squeeze_list.hpp"

#include <algorithm>
#include <utility>

namespace muslin {
namespace {

Squeeze squeeze_of(PairList::Share& share, int touch) {
  const TouchBatch& batch = share.touches.batches[touch / batch_size];
  const int lane = touch % batch_size;
  const Source source = share.touches.sources[touch];
  Candidate& candidate = share.candidates[source.list][source.index];
  const auto& weights = batch.weights;
  return {.points = candidate.points,
          .weights = {weights[0][lane], weights[1][lane], weights[2][lane], weights[3][lane]},
          .normal = Touches::get(batch.normals, lane),
          .gap = batch.gaps[lane],
          .range = candidate.range,
          .solids_dent = source.list == solid_list ? &candidate.separation.x : nullptr,
          .is_creased = candidate.is_creased};
}

}  // namespace

SqueezeList::SqueezeList(int cloth_points, int shares, int room)
    : parts_(shares), is_pressed_(cloth_points), has_pressed_(runs_for(cloth_points)) {
  for (Part& part : parts_) {
    part.squeezes.reserve(room / 2);
    part.is_taken.reserve(room);
  }
  all_.reserve(room / 2 * parts_.size());
}

bool SqueezeList::collect(int index, PairList::Share& share) {
  Part& part = parts_[index];
  part.squeezes.clear();
  part.is_taken.assign(share.touches.size(), 0);
  bool has_closed = false;
  PairList::for_each_source(share, [&](int touch, int /*list*/, const Candidate& candidate) {
    const float gap = share.touches.batches[touch / batch_size].gaps[touch % batch_size];
    if (gap >= Squeeze::widest * candidate.range) return;
    has_closed = has_closed || gap < 0;
    part.is_taken[touch] = 1;
    part.squeezes.push_back(squeeze_of(share, touch));
  });
  return has_closed;
}

bool SqueezeList::join(std::span<const int> busy) {
  all_.clear();
  for (const int share : busy) {
    all_.insert(all_.end(), parts_[share].squeezes.begin(), parts_[share].squeezes.end());
  }
  return std::ranges::any_of(all_, Ballast::is_overloaded);
}

void SqueezeList::widen(std::span<const int> busy, std::span<PairList::Share> shares,
                        std::span<const Delivery> deliveries) {
  constexpr int layers = 3;
  const int cloth = count(is_pressed_);
  std::ranges::fill(is_pressed_, 0);
  for (int layer = 0, first = 0; layer < layers; ++layer) {
    std::ranges::fill(has_pressed_, 0);
    for (const Squeeze& own : all().subspan(first)) {
      const bool presses = layer == 0 ? Ballast::is_overloaded(own)
                                      : !own.has_collider(cloth) && own.gap <= own.range;
      if (!presses) continue;
      own.for_each_bearer(cloth, [&](int i) { has_pressed_[i / run_length] = is_pressed_[i] = 1; });
    }
    first = count(all_);
    for (const int share : busy) take_pressed(shares[share], deliveries[share], parts_[share]);
  }
}

void SqueezeList::take_pressed(PairList::Share& share, const Delivery& delivery, Part& part) {
  for (int run = 0; run < count(has_pressed_); ++run) {
    if (has_pressed_[run] == 0) continue;
    for (const auto [particle, touch, weight] : delivery.entries_in(run)) {
      if (is_pressed_[particle] == 0 || std::abs(weight) < Squeeze::bearing) continue;
      if (share.touches.sources[touch].list < 0) continue;
      if (std::exchange(part.is_taken[touch], 1) == 0) all_.push_back(squeeze_of(share, touch));
    }
  }
}

}  // namespace muslin
