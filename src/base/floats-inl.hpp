// Up to eight floats worked on at once. See base/wide-inl.hpp for the guard.
#if defined(MUSLIN_BASE_FLOATS_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef MUSLIN_BASE_FLOATS_INL_HPP
#undef MUSLIN_BASE_FLOATS_INL_HPP
#else
#define MUSLIN_BASE_FLOATS_INL_HPP
#endif

#include <hwy/highway.h>

#include <span>

#include "base/floats.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A machine with four lanes takes a batch in two halves.
using Tag = hn::CappedTag<float, batch_size>;
using Floats = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
inline constexpr int width = static_cast<int>(hn::MaxLanes(Tag()));

HWY_INLINE Floats all(float value) { return hn::Set(Tag(), value); }
HWY_INLINE Floats load(const Batched<float>& values, int lane) {
  return hn::LoadU(Tag(), &values[lane]);
}
HWY_INLINE void store(Floats value, Batched<float>& values, int lane) {
  hn::StoreU(value, Tag(), &values[lane]);
}
HWY_INLINE Floats clamped(Floats value, float low, float high) {
  return hn::Min(hn::Max(value, all(low)), all(high));
}

/// One Float3 in a register.
using PointTag = hn::Full128<float>;
using Point = hn::Vec<PointTag>;

HWY_INLINE Point load(const Float3& point) { return hn::Load(PointTag(), &point.x); }
HWY_INLINE void store(Point value, Float3& point) { hn::Store(value, PointTag(), &point.x); }
HWY_INLINE Point operator*(float scale, Point a) { return hn::Set(PointTag(), scale) * a; }

/// A vector in each lane.
struct Vectors {
  Floats x, y, z;
};

HWY_INLINE Vectors all(Float3 a) { return {all(a.x), all(a.y), all(a.z)}; }
HWY_INLINE Vectors load(const std::array<Batched<float>, 3>& a, int lane) {
  return {load(a[0], lane), load(a[1], lane), load(a[2], lane)};
}
HWY_INLINE void store(const Vectors& a, std::array<Batched<float>, 3>& values, int lane) {
  store(a.x, values[0], lane);
  store(a.y, values[1], lane);
  store(a.z, values[2], lane);
}
HWY_INLINE Vectors operator+(const Vectors& a, const Vectors& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE Vectors operator-(const Vectors& a, const Vectors& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE Vectors operator*(Floats scale, const Vectors& a) {
  return {scale * a.x, scale * a.y, scale * a.z};
}
HWY_INLINE Floats dot(const Vectors& a, const Vectors& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
HWY_INLINE Vectors cross(const Vectors& a, const Vectors& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
HWY_INLINE Vectors either(Mask first, const Vectors& a, const Vectors& b) {
  return {hn::IfThenElse(first, a.x, b.x), hn::IfThenElse(first, a.y, b.y),
          hn::IfThenElse(first, a.z, b.z)};
}

/// Zero stays zero.
HWY_INLINE Vectors normalized(const Vectors& a) {
  return all(1) / hn::Sqrt(dot(a, a) + all(1e-36F)) * a;
}

/// The same vectors as memory holds them: row i has lane i's, then lane i + 4's. Plain loads and a
/// transpose beat the gather instructions.
using Rows = std::array<Floats, 4>;

template <typename RowTag = Tag>
HWY_INLINE Floats load_row(const auto& point_at, int row) {
  if constexpr (hn::MaxLanes(RowTag()) == 4) {
    return hn::Load(RowTag(), &point_at(row).x);
  } else {
    return hn::Combine(RowTag(), load(point_at(row + 4)), load(point_at(row)));
  }
}

/// Calls use(lane, point) for the vectors of a row.
template <typename RowTag = Tag>
HWY_INLINE void unpack_row(hn::Vec<RowTag> values, int row, const auto& use) {
  if constexpr (hn::MaxLanes(RowTag()) == 4) {
    use(row, values);
  } else {
    use(row, hn::LowerHalf(hn::Half<RowTag>(), values));
    use(row + 4, hn::UpperHalf(hn::Half<RowTag>(), values));
  }
}

/// `point_at` gives a reference to each lane's Float3.
HWY_INLINE Rows load_rows(const auto& point_at) {
  return {load_row(point_at, 0), load_row(point_at, 1), load_row(point_at, 2),
          load_row(point_at, 3)};
}

HWY_INLINE void store_rows(const Rows& rows, const auto& point_at) {
  HWY_UNROLL(4) for (int row = 0; row < 4; ++row) {
    unpack_row(rows[row], row, [&](int lane, Point value) { store(value, point_at(lane)); });
  }
}

/// Lanes may share a Float3.
template <int Sign>
HWY_INLINE void add_rows(const Rows& rows, const auto& point_at) {
  HWY_UNROLL(4) for (int row = 0; row < 4; ++row) {
    unpack_row(rows[row], row, [&](int lane, Point value) {
      Float3& sum = point_at(lane);
      store(Sign > 0 ? load(sum) + value : load(sum) - value, sum);
    });
  }
}

HWY_INLINE Rows operator+(const Rows& a, const Rows& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
}
HWY_INLINE Rows operator-(const Rows& a, const Rows& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]};
}
HWY_INLINE Rows operator*(Floats scales, const Rows& a) {
  return {hn::Broadcast<0>(scales) * a[0], hn::Broadcast<1>(scales) * a[1],
          hn::Broadcast<2>(scales) * a[2], hn::Broadcast<3>(scales) * a[3]};
}

using PairTag = hn::Repartition<double, Tag>;

HWY_INLINE Floats lower_pairs(Floats a, Floats b) {
  return hn::BitCast(
      Tag(), hn::InterleaveLower(PairTag(), hn::BitCast(PairTag(), a), hn::BitCast(PairTag(), b)));
}
HWY_INLINE Floats upper_pairs(Floats a, Floats b) {
  return hn::BitCast(
      Tag(), hn::InterleaveUpper(PairTag(), hn::BitCast(PairTag(), a), hn::BitCast(PairTag(), b)));
}

HWY_INLINE Vectors by_lane(const Rows& rows) {
  const Floats first = hn::InterleaveLower(Tag(), rows[0], rows[1]);
  const Floats second = hn::InterleaveLower(Tag(), rows[2], rows[3]);
  return {lower_pairs(first, second), upper_pairs(first, second),
          lower_pairs(hn::InterleaveUpper(Tag(), rows[0], rows[1]),
                      hn::InterleaveUpper(Tag(), rows[2], rows[3]))};
}

HWY_INLINE Rows by_row(const Vectors& a) {
  const Floats xy_low = hn::InterleaveLower(Tag(), a.x, a.y);
  const Floats xy_high = hn::InterleaveUpper(Tag(), a.x, a.y);
  const Floats z_low = hn::InterleaveLower(Tag(), a.z, all(0));
  const Floats z_high = hn::InterleaveUpper(Tag(), a.z, all(0));
  return {lower_pairs(xy_low, z_low), upper_pairs(xy_low, z_low), lower_pairs(xy_high, z_high),
          upper_pairs(xy_high, z_high)};
}

HWY_INLINE Vectors load_run(const Float3* first) {
  return by_lane(load_rows([&](int lane) -> const Float3& { return first[lane]; }));
}

HWY_INLINE void store_run(const Vectors& values, Float3* first) {
  store_rows(by_row(values), [&](int lane) -> Float3& { return first[lane]; });
}

HWY_INLINE Vectors gather(std::span<const Float3> values, const Batched<int>& indices, int lane) {
  return by_lane(load_rows([&](int i) -> const Float3& { return values[indices[lane + i]]; }));
}

HWY_INLINE Batched<Float3> unpacked(const Vectors& values) {
  Batched<Float3> points;
  store_rows(by_row(values), [&](int lane) -> Float3& { return points[lane]; });
  return points;
}

HWY_INLINE Batched<float> unpacked(Floats values) {
  Batched<float> numbers;
  store(values, numbers, 0);
  return numbers;
}

HWY_INLINE unsigned bits_of(Mask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(Tag(), mask, bytes.data());
  return bytes[0];
}

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
