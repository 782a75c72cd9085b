#include "solvers/realtime/contact/clamps.hpp"

#include <algorithm>

#include "solvers/realtime/contact/squeezes.hpp"

namespace muslin {
namespace {

constexpr int most_clamped_layers = 8;

/// Of its range, a touch keeps this in a clamp. That overloads it, so it gets ballast until it
/// bears the load itself, and with that the friction.
constexpr float clamped_share = 0.45F;

float slack_of(const TouchBatch& batch, int lane) {
  return batch.gaps[lane] - clamped_share * batch.ranges[lane];
}

}  // namespace

/// Those that bear the touch, on the side whose weights have that sign.
void ClampFinder::mark(const TouchBatch& batch, int lane, float side, Mark mark) {
  for (int i = 0; i < 4; ++i) {
    if (side * batch.weights[i][lane] < Squeeze::bearing) continue;
    const int particle = batch.points[i][lane];
    Mark& known = marks_[particle];
    if (known.burden < 0) reached_.push_back(particle);
    if (known.burden >= 0 && known.slack <= mark.slack) continue;
    known = mark;
    has_marks_[particle / run_length] = 1;
  }
}

void ClampFinder::look_through(int layer, const Touches& touches, Delivery::Entry entry,
                               std::span<const Burden> burdens, const Particles& particles) {
  const Mark from = marks_[entry.particle];
  if (from.burden < 0 || from.layer != layer || std::abs(entry.weight) < Squeeze::bearing ||
      touches.sources[entry.touch].list < 0) {
    return;
  }
  const TouchBatch& batch = touches.batches[entry.touch / batch_size];
  const int lane = entry.touch % batch_size;
  const Burden& burden = burdens[from.burden];
  const float side = entry.weight > 0 ? 1 : -1;
  constexpr float facing = 0.7F;  // The cosine of 45 degrees.
  if (side * dot(Touches::get(batch.normals, lane), burden.bearing.normal) < facing) return;
  const float slack = from.slack + slack_of(batch, lane);
  const int point = last_point_of(touches, entry.touch);
  if (surfaces_.is_cloth(point)) return mark(batch, lane, -side, {from.burden, layer + 1, slack});
  if (surfaces_.body_of[point] == surfaces_.body_of[burden.bearing.point]) return;
  const Clamp clamp{&burden, {touches, entry.touch, particles}, slack};
  int& index = clamps_of_[from.burden];
  if (index < 0) {
    index = count(clamps_);
    clamps_.push_back(clamp);
  }
  if (slack < clamps_[index].slack) clamps_[index] = clamp;
}

std::span<const Clamp> ClampFinder::find(std::span<const Burden> burdens, const RoundTouches& round,
                                         const Particles& particles) {
  for (const int particle : reached_) marks_[particle] = {};
  reached_.clear();
  clamps_.clear();
  clamps_of_.assign(burdens.size(), -1);
  for (int i = 0; i < count(burdens); ++i) {
    const Touches& touches = round.shares[burdens[i].share].touches;
    const int touch = burdens[i].touch;
    if (touches.sources[touch].list < 0) continue;
    const TouchBatch& batch = touches.batches[touch / batch_size];
    mark(batch, touch % batch_size, -burdens[i].bearing.sign,
         {i, 0, slack_of(batch, touch % batch_size)});
  }
  for (int layer = 0; layer < most_clamped_layers; ++layer) {
    had_marks_ = has_marks_;
    std::ranges::fill(has_marks_, 0);
    for (int run = 0; run < count(had_marks_); ++run) {
      if (had_marks_[run] == 0) continue;
      for (const int share : round.busy) {
        for (const Delivery::Entry entry : round.deliveries[share].entries_in(run)) {
          look_through(layer, round.shares[share].touches, entry, burdens, particles);
        }
      }
    }
  }
  return clamps_;
}

}  // namespace muslin
