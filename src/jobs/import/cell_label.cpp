#include "jobs/import/cell_label.hpp"
#include <algorithm>
#include "base/math.hpp"
#include "base/text.hpp"

namespace muslin {
namespace {

// Each is a list of words in lower case.
constexpr std::string_view mean_words =
    "mean means average averages avg mittel mittelwert moyenne promedio 平均";
constexpr std::string_view statistic_words =
    "total totals subtotal totale sum summe gesamt sd std stdev stddev deviation variance median "
    "standardabweichung 合計 合计";
constexpr std::string_view ambiguous_words =
    "cv min minimum max maximum range count n se sem variation";
constexpr std::string_view filling_words =
    "grand overall standard dev coefficient of all value values";
constexpr std::string_view replicate_words = "no nr test specimen sample replicate rep trial run";

bool is_listed(std::string_view word, std::string_view list) {
  return std::ranges::count(words_of(list), to_lower(word)) > 0;
}

Summary summary_named(std::string_view word) {
  if (is_listed(word, mean_words)) return Summary::mean;
  if (is_listed(word, statistic_words)) return Summary::certain;
  return is_listed(word, ambiguous_words) ? Summary::possible : Summary::none;
}

bool is_count(std::string_view word) {
  return !word.empty() && word.size() <= 2 && std::ranges::all_of(word, is_digit);
}

/// With spaces for its punctuation, and of the same length.
std::string unpunctuated(const std::string& cell) {
  constexpr std::string_view signs = "_-.,:/()[]=%#";
  std::string spaced = replace_all(cell, "±", "  ");
  std::ranges::replace_if(
      spaced, [&](char c) { return signs.find(c) != std::string_view::npos; }, ' ');
  return spaced;
}

/// What the words that end a cell say, read from the last.
struct Ending {
  /// Returns false at a word that can only be part of a name.
  bool take(std::span<const std::string_view> words, int index) {
    const std::string_view word = words[index];
    if (const Summary summary = summary_named(word); summary != Summary::none) {
      label.summary = std::max(label.summary, summary);
      return !is_numbered;
    }
    if (const Grain thread = thread_named(word); thread != Grain::unstated) {
      label.thread = thread;
      return !is_numbered || is_listed(word, "warp weft bias");  // "CD 12" may be a code.
    }
    if (!is_count(word)) return is_listed(word, filling_words);
    const bool is_sample_size = index > 1 && is_listed(words[index - 1], "n of");
    is_numbered = is_numbered || !is_sample_size;
    return true;
  }

  CellLabel label;
  bool is_numbered = false;
};

}  // namespace

CellLabel read_label(const std::string& cell,
                     const std::function<bool(const std::string&)>& is_fabric) {
  const std::string spaced = unpunctuated(cell);
  const std::vector<std::string_view> words = words_of(spaced);
  CellLabel best{cell};
  Ending ending;
  for (int i = count(words) - 1; i >= 0 && ending.take(words, i); --i) {
    CellLabel found = ending.label;
    const std::string_view word = words[i];
    const Grain thread = thread_named(word);
    found.name = cell.substr(0, i == 0 ? 0 : word.data() - spaced.data());
    found.name.resize(found.name.find_last_not_of(" _-,:/([") + 1);
    const bool is_familiar = found.name.empty() || (is_fabric && is_fabric(found.name));
    const bool says_more = found.thread != Grain::unstated || found.summary != Summary::none;
    const bool is_thread_alone =
        found.summary == Summary::none && (thread == Grain::warp || thread == Grain::weft);
    if (is_thread_alone || (is_familiar && says_more)) best = found;
  }
  return best;
}

bool counts_replicates(const std::string& cell) {
  const Heading label(cell);
  const auto is_plain = [](const std::string& word) {
    return is_count(word) || is_listed(word, replicate_words);
  };
  return !label.words.empty() && std::ranges::all_of(label.words, is_plain);
}

}  // namespace muslin
