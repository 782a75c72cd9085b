#include <fmt/core.h>
#include <bitset>
#include <map>
#include "base/encoding.hpp"
#include "base/place.hpp"
#include "base/text.hpp"
#include "formats/look/draft_file.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

constexpr int most_threads = 100'000;
constexpr int most_shafts = 1024;
using Shafts = std::bitset<most_shafts + 1>;

class Wif {
 public:
  struct Entry {
    std::string value;
    int line = 0;
  };

  Wif(std::string_view text, std::string file) : file_(std::move(file)) {
    std::string section;
    for (int number = 1; !text.empty(); ++number) {
      const std::string_view whole = take_line(text);
      const std::string line = to_lower(trim(whole.substr(0, whole.find_first_of(";#"))));
      const std::size_t sign = line.find('=');
      if (line.starts_with('[')) {
        section = trim(std::string_view(line).substr(1, line.find(']') - 1));
      } else if (sign != std::string::npos && sign + 1 < line.size()) {
        sections_[section][std::string(trim(line.substr(0, sign)))] = {
            std::string(trim(line.substr(sign + 1))), number};
      }
    }
  }

  [[nodiscard]] const Entry* find(const std::string& section, const std::string& key) const {
    const auto found = sections_.find(section);
    return found != sections_.end() && found->second.contains(key) ? &found->second.at(key)
                                                                   : nullptr;
  }

  /// The entries that are numbered from 1.
  [[nodiscard]] std::map<int, Entry> numbered(const std::string& section) const {
    std::map<int, Entry> entries;
    if (!sections_.contains(section)) return entries;
    for (const auto& [key, entry] : sections_.at(section)) {
      if (key.empty() || key.find_first_not_of("0123456789") != std::string::npos) continue;
      if (const int number = whole_number(key, entry, most_threads); number > 0) {
        entries[number] = entry;
      }
    }
    return entries;
  }

  [[nodiscard]] double number(std::string_view word, const Entry& entry) const {
    try {
      return to_number(trim(word));
    } catch (const Error& error) {
      fail(entry, error.what());
    }
  }

  [[nodiscard]] int whole_number(std::string_view word, const Entry& entry, int highest) const {
    const double value = number(word, entry);
    if (value < 0 || value > highest || value != std::floor(value)) {
      fail(entry, fmt::format("'{}' is not a whole number from 0 to {}", trim(word), highest));
    }
    return static_cast<int>(value);
  }

  /// By number, without those that name no shaft or treadle.
  [[nodiscard]] std::map<int, Shafts> lists(const std::string& section) const {
    std::map<int, Shafts> result;
    for (const auto& [key, entry] : numbered(section)) {
      Shafts shafts;
      const std::string spaced = replace_all(entry.value, ",", " ");
      for (const std::string_view word : words_of(spaced)) {
        shafts.set(whole_number(word, entry, most_shafts));
      }
      if (shafts.reset(0).any()) result[key] = shafts;
    }
    return result;
  }

  [[noreturn]] void fail(const Entry& entry, std::string_view message) const {
    throw Error(fmt::format("{}:{}: {}", file_, entry.line, message));
  }

 private:
  std::string file_;
  std::map<std::string, std::map<std::string, Entry>> sections_;
};

/// The active shafts of each pick.
std::map<int, Shafts> sheds_of(const Wif& wif) {
  std::map<int, Shafts> sheds = wif.lists("liftplan");
  const std::map<int, Shafts> tieup = wif.lists("tieup");
  if (!sheds.empty() || tieup.empty()) return sheds;
  for (const auto& [pick, treadles] : wif.lists("treadling")) {
    Shafts& shed = sheds[pick];
    for (const auto& [treadle, shafts] : tieup) {
      if (treadle <= most_shafts && treadles[treadle]) shed |= shafts;
    }
  }
  return sheds;
}

bool is_rising(const Wif& wif, const Wif::Entry& entry) {
  const auto is_any = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, entry.value) > 0;
  };
  if (is_any({"true", "yes", "on", "1", "t", "y"})) return true;
  if (is_any({"false", "no", "off", "0", "f", "n"})) return false;
  wif.fail(entry, fmt::format("Rising Shed must be true or false, not '{}'", entry.value));
}

std::optional<Rgb> colour_of(const Wif& wif, const Wif::Entry& entry) {
  std::vector<std::string_view> parts = split(entry.value, ',');
  const Wif::Entry* source = &entry;
  if (parts.size() < 3) {  // Old files give red, green and blue, after the index or in its place.
    source = parts.empty()
                 ? nullptr
                 : wif.find("color table",
                            std::to_string(wif.whole_number(parts[0], entry, most_threads)));
    if (source == nullptr) return std::nullopt;
    parts = split(source->value, ',');
    if (parts.size() < 3) wif.fail(*source, "a colour needs red, green and blue");
  }
  std::array range{0.0, 255.0};
  if (const Wif::Entry* stated = wif.find("color palette", "range")) {
    const std::vector<std::string_view> ends = split(stated->value, ',');
    if (ends.size() == 2) range = {wif.number(ends[0], *stated), wif.number(ends[1], *stated)};
    if (ends.size() != 2 || range[1] <= range[0]) {
      wif.fail(*stated, "Range needs its lowest and highest value");
    }
  }
  const auto level = [&](std::size_t from_end) {
    const double share =
        (wif.number(parts[parts.size() - from_end], *source) - range[0]) / (range[1] - range[0]);
    return from_srgb(static_cast<float>(std::clamp(share, 0.0, 1.0)));
  };
  return Rgb{level(3), level(2), level(1)};
}

/// Sizes are only hints, so one that no thread could have is passed over.
std::optional<double> size_of(const Wif& wif, const std::string& side, const Wif::Entry& entry) {
  const Wif::Entry* units = wif.find(side, "units");
  const std::string name = units != nullptr ? units->value : "centimeters";
  double unit = name.starts_with("in") ? 0.0254 : 0.01;
  if (name.starts_with("deci")) unit = 0.0254 / 720;
  const double size = unit * wif.number(entry.value, entry);
  return size >= 1e-5 && size <= 0.1 ? std::optional(size) : std::nullopt;
}

void read_threads(const Wif& wif, const std::string& side, std::vector<Draft::Thread>& threads) {
  const auto fill = [&](auto member, const std::string& key, const std::string& section,
                        const auto& read) {
    const Wif::Entry* usual = wif.find(side, key);
    const auto fallback = usual != nullptr ? read(*usual) : std::nullopt;
    for (Draft::Thread& thread : threads) thread.*member = fallback;
    for (const auto& [number, entry] : wif.numbered(fmt::format("{} {}", side, section))) {
      if (const auto own = number <= count(threads) ? read(entry) : std::nullopt) {
        threads[number - 1].*member = own;
      }
    }
  };
  const auto size = [&](const Wif::Entry& entry) { return size_of(wif, side, entry); };
  fill(&Draft::Thread::colour, "color", "colors",
       [&](const Wif::Entry& entry) { return colour_of(wif, entry); });
  fill(&Draft::Thread::spacing, "spacing", "spacing", size);
  fill(&Draft::Thread::thickness, "thickness", "thickness", size);
}

}  // namespace

Draft parse_wif(std::string_view text, const std::string& file,
                std::vector<std::string>& warnings) {
  const Wif wif(text, file);
  const std::map<int, Shafts> threading = wif.lists("threading");
  const std::map<int, Shafts> sheds = sheds_of(wif);
  if (threading.empty()) {
    check_utf8(text, file);
    throw Error(file + ": it has no [THREADING], so it is no weaving draft");
  }
  if (sheds.empty()) {
    throw Error(file + ": it has neither a [LIFTPLAN], nor a [TREADLING] with a [TIEUP]");
  }
  const Wif::Entry* shed = wif.find("weaving", "rising shed");
  if (shed == nullptr) {
    warnings.push_back(file + ": it does not say whether the shed rises; it is taken to rise");
  }
  const bool rises = shed == nullptr || is_rising(wif, *shed);

  // The stated numbers of threads are often wrong, so the last that is used decides.
  Draft draft =
      with_place(file, [&] { return Draft(threading.rbegin()->first, sheds.rbegin()->first); });
  std::ranges::fill(draft.lifts, rises ? 0 : 1);
  for (const auto& [pick, active] : sheds) {
    for (const auto& [end, shafts] : threading) {
      draft.lift(end - 1, pick - 1, (shafts & active).any() == rises);
    }
  }
  read_threads(wif, "warp", draft.threads[warp_wise]);
  read_threads(wif, "weft", draft.threads[weft_wise]);
  return draft;
}

}  // namespace muslin
