#include "fabric/lab_data.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/roots.hpp"
#include "fabric/curve_fit.hpp"
#include "fabric/fabric.hpp"
#include "fabric/kes.hpp"
#include "fabric/shapes.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

// From the cottons of Ramaiah et al.; docs/lab-data.md says which, and why.
constexpr double usual_bending_width = 149;              // 2HB / B, 1/m.
constexpr double usual_small_width = 2.3 * kes::degree;  // 2HG / G
constexpr double usual_width_growth = 1.8;               // 2HG5 / 2HG

constexpr double usual_shear_by_weight = 290;        // N/m, over kg/m2.
constexpr double usual_bending_length = 0.014;       // m, by KES's B.
constexpr double shear_times_bias_extension = 1.23;  // FAST's G = 123 / EB5, with EB5 in %.
constexpr std::string_view typical = "typical of wovens";

constexpr int other_thread(int mode) {
  if (mode == mode::shear) return mode;
  return is_warp(mode) ? mode - 1 : mode + 1;
}

std::vector<std::string_view> stiffness_keys(int mode) {
  if (mode == mode::shear) return {"kes.G", "fast.G", "fast.EB5"};
  if (mode > mode::shear) return {"kes.B", "fast.B", "fast.C"};
  return {"kes.EM", "kes.WT", "fast.E100"};
}

/// Makes the law of one mode from summary values, and notes what it had to estimate.
class Interpreter {
 public:
  Interpreter(LabData& data, int mode, double weight) : data_(data), mode_(mode), weight_(weight) {}

  Response response() {
    if (mode_ == mode::shear) return shear();
    return mode_ < mode::shear ? stretch() : bending();
  }

 private:
  std::optional<double> find(std::string_view key) {
    const auto found = data_.record.values.find(key);
    if (found == data_.record.values.end()) return std::nullopt;
    if (mode_ == mode::shear) return found->second.mean();
    if (const auto own = found->second.along(mode_)) return own;
    return estimate(key, found->second.mean(), is_warp(mode_) ? "as the weft" : "as the warp");
  }

  double estimate(std::string_view key, double value, std::string_view reason) {
    data_.estimates.push_back({key, mode_, value, std::string(reason)});
    return value;
  }

  double find_or(std::string_view key, double usual, std::string_view reason = typical) {
    const std::optional<double> value = find(key);
    return value ? *value : estimate(key, usual, reason);
  }

  double find_or_typical(std::string_view key) { return find_or(key, lab_symbol(key).typical); }

  Response stretch() {
    const double load = data_.record.load();
    const auto em = find("kes.EM");
    const auto work = find("kes.WT");
    const auto e100 = find("fast.E100");
    Response response =
        em || work || !e100 ? kes_stretch(em, work, e100, load) : fast_stretch(*e100);
    response.law =
        with_resilience(response.law, strain_at(response.law, load), find_or_typical("kes.RT"));
    return response;
  }

  Response kes_stretch(std::optional<double> em, std::optional<double> work,
                       std::optional<double> e100, double load) {
    const Vec2 fast_point{e100.value_or(0), 100 * kes::gf_per_cm};
    std::optional<double> linearity = find("kes.LT");
    if (!linearity && em && work) linearity = 2 * *work / (load * *em);
    const bool through_fast = !linearity && em && e100 && *e100 < *em && fast_point.y < load;
    if (!linearity && !through_fast) linearity = find_or_typical("kes.LT");
    if (!em && work) em = estimate("kes.EM", 2 * *work / (load * *linearity), "from WT and LT");
    const Vec2 point{em ? *em : find_or_typical("kes.EM"), load};
    return {.law = tensile_law(point, through_fast ? hardening_through(fast_point, point)
                                                   : hardening_for(*linearity)),
            .stiffness = point.y / point.x,
            .basis = fmt::format("the secant at {}", format_quantity(load, "gf/cm"))};
  }

  /// The curve goes on to KES's load as it began.
  Response fast_stretch(double e100) {
    const Vec2 point{e100, 100 * kes::gf_per_cm};
    const auto law_with = [&](double hardening) {
      const double extension = e100 / strain_at(tensile_law({1, kes::load}, hardening), point.y);
      return tensile_law({extension, kes::load}, hardening);
    };
    // FAST reads to 0.1%, so a smaller extension says little of the shape.
    constexpr double least_telling = 0.003;
    const double e20 = find("fast.E20").value_or(0);
    const double hardening =
        e20 >= least_telling && e20 < e100
            ? root_between(-2, 12,
                           [&](double trial) {
                             return strain_at(law_with(trial), 20 * kes::gf_per_cm) - e20;
                           })
            : hardening_for(find_or_typical("kes.LT"));
    return {.law = law_with(hardening),
            .stiffness = point.y / point.x,
            .basis = "the secant at 100 gf/cm"};
  }

  Response shear() {
    std::optional<double> slope = find("kes.G");
    const std::string_view basis = slope ? "KES's slope" : "FAST's G, taken as KES's slope";
    if (!slope) slope = find("fast.G");
    if (const auto bias = find("fast.EB5"); bias && !slope) {
      slope = shear_times_bias_extension / *bias;
    }
    if (!slope) {
      slope = estimate("kes.G", usual_shear_by_weight * weight_, "typical for its weight");
    }
    const std::optional<double> large = find("kes.2HG5");
    const double small =
        large ? find_or("kes.2HG", *large / usual_width_growth, "typical for its 2HG5")
              : find_or("kes.2HG", usual_small_width * *slope, "typical for its G");
    return {
        .law = shear_law(*slope, small,
                         find_or("kes.2HG5", usual_width_growth * small, "typical for its 2HG")),
        .stiffness = *slope,
        .basis = std::string(basis)};
  }

  Response bending() {
    std::optional<double> cantilever = find("fast.B");
    if (const auto length = cantilever ? std::nullopt : find("fast.C")) {
      cantilever = rigidity_for(*length, weight_);
    }
    std::optional<double> slope = find("kes.B");
    std::optional<double> width = find("kes.2HB");
    if (cantilever && !slope) return fast_bending(*cantilever, width);
    if (!slope) {
      slope =
          estimate("kes.B", rigidity_for(usual_bending_length, weight_), "typical for its weight");
    }
    if (!width && cantilever) width = width_between(*slope, *cantilever);
    if (!width) width = estimate("kes.2HB", usual_bending_width * *slope, "typical for its B");
    return {.law = bending_law(*slope, *width), .stiffness = *slope, .basis = "KES's slope"};
  }

  /// Friction is what makes a cantilever stiffer than KES's slope.
  double width_between(double slope, double cantilever) {
    constexpr double widest = 1000;  // Over the slope, 1/m.
    const double ratio = root_between(0, widest, [&](double trial) {
      return cantilever_rigidity(bending_law(slope, trial * slope), weight_) - cantilever;
    });
    if (cantilever < 0.9 * slope || ratio > 0.99 * widest) {
      data_.warnings.push_back(fmt::format(
          "{}: FAST's rigidity is {:.2g} times KES's, which friction cannot explain; check both",
          mode_keys[mode_], cantilever / slope));
    }
    return estimate("kes.2HB", ratio * slope, "what makes KES's B agree with FAST's");
  }

  Response fast_bending(double cantilever, std::optional<double> width) {
    const auto law_with = [&](double slope) {
      return bending_law(slope, width.value_or(usual_bending_width * slope));
    };
    const double slope = root_between(0.05 * cantilever, cantilever, [&](double trial) {
      return cantilever_rigidity(law_with(trial), weight_) - cantilever;
    });
    estimate("kes.B", slope, "what droops as FAST's strip did");
    if (!width) estimate("kes.2HB", usual_bending_width * slope, "typical for its B");
    return {.law = law_with(slope), .stiffness = cantilever, .basis = "FAST's cantilever"};
  }

  LabData& data_;
  int mode_;
  double weight_;
};

bool has_values(const LabRecord& record, int mode) {
  return std::ranges::any_of(stiffness_keys(mode),
                             [&](std::string_view key) { return record.values.contains(key); });
}

Response response_of(LabData& data, int mode, double weight) {
  const LabRecord& record = data.record;
  const bool borrows = record.curves[mode].empty() && !has_values(record, mode);
  const int curve = borrows ? other_thread(mode) : mode;
  if (record.curves[curve].empty()) {
    Response response = Interpreter(data, mode, weight).response();
    if (!has_values(record, mode)) response.basis = "estimate: a typical woven";
    return response;
  }
  try {
    Response response = fit_curve(mode, record.curves[curve]);
    if (curve != mode) response.basis = "estimate: the other thread's curve";
    return response;
  } catch (const Error& error) {
    throw Error(fmt::format("curves.{}: {}", curve_key(curve), error.what()));
  }
}

}  // namespace

std::optional<double> value_for(const LabData& data, std::string_view key, int mode) {
  for (const Estimate& estimate : data.estimates) {
    if (estimate.key == key && estimate.mode == mode) return estimate.value;
  }
  if (!data.record.values.contains(key)) return std::nullopt;
  return mode == mode::shear ? data.record.mean(key) : data.record.values.at(key).along(mode);
}

bool measures(const LabRecord& record, int mode) {
  return has_values(record, mode) || !record.curves[mode].empty();
}

bool is_measured(const Fabric& fabric, int mode) {
  return fabric.lab && measures(fabric.lab->record, mode);
}

bool has_measured_bending(const Fabric& fabric) {
  return is_measured(fabric, mode::warp_bending) || is_measured(fabric, mode::weft_bending);
}

Fabric with_lab(Fabric fabric, LabRecord record) {
  LabData data{.record = std::move(record)};
  for (const std::string_view key : {"kes.T", "fast.T2"}) {
    if (!fabric.thickness && data.record.mean(key) > 0) fabric.thickness = data.record.mean(key);
  }
  for (int mode = 0; mode < mode_count; ++mode) {
    const bool was_linear = !fabric.lab || !fabric.lab->responses[mode];
    if (was_linear && stiffness_of(fabric, mode) > 0 && !measures(data.record, mode)) continue;
    const Response& response = data.responses[mode].emplace(response_of(data, mode, fabric.weight));
    stiffness_of(fabric, mode) = response.stiffness;
    if (mode <= mode::shear) continue;
    const double slope = (elastic_force(response.law, kes::large_curvature) -
                          elastic_force(response.law, kes::small_curvature)) /
                         (kes::large_curvature - kes::small_curvature);
    data.twist_share *= std::sqrt(slope / response.stiffness);
  }

  fabric.lab = std::make_shared<const LabData>(std::move(data));
  return fabric;
}

}  // namespace muslin
