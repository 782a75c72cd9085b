#include "jobs/import/row_labels.hpp"
#include <fmt/format.h>
#include <algorithm>
#include <map>
#include "base/math.hpp"
#include "base/text.hpp"
#include "jobs/import/cell_label.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

/// A column that may hold the names: minus its rank, and its index.
using Candidate = std::pair<int, int>;

/// How surely a column holds names, from 1 to 4.
int column_rank(const Heading& heading, bool could_be_names) {
  if (heading.has({"name", "fabric", "sample", "code", "id"}) && !heading.has({"date", "type"})) {
    return could_be_names ? 4 : 3;
  }
  return heading.has({"specimen", "article", "material", "probe"}) ? 2 : 1;
}

/// The first of the candidates that numbers the specimens.
std::optional<int> specimen_column(const Sheet& sheet, const Layout& layout,
                                   std::span<const Candidate> candidates) {
  for (const Candidate& candidate : candidates) {
    const int column = candidate.second;
    if (layout.headings[column].has({"specimen", "test", "run"}) &&
        counts_replicates(sheet.cell(layout.first_row, column))) {
      return column;
    }
  }
  return std::nullopt;
}

void find_columns(const Sheet& sheet, const Layout& layout, std::span<const ValueColumn> values,
                  const TitleBlock& title, RowLabels& labels) {
  std::vector<Candidate> candidates;
  for (int column = 0; column < sheet.columns(); ++column) {
    const std::string& cell = sheet.cell(layout.first_row, column);
    const Heading& heading = layout.headings[column];
    if (cell.empty() || thread_named(cell) != Grain::unstated ||
        std::ranges::count(values, column, &ValueColumn::index) > 0) {
      continue;
    }
    const bool counts = counts_replicates(cell);
    const int rank = column_rank(heading, !counts);
    const bool leads = column < values[0].index;
    // Under a title that names the fabric, a column must claim to hold other names.
    const bool has_title = !title.name.empty();
    const bool could_name =
        has_title ? (leads && heading.text.empty()) || heading.has({"symbol", "property"})
                  : !complaint_about_date(cell) &&
                        (leads || !sheet.holds_number(layout.first_row, column));
    const bool numbers_tests =
        heading.has({"replicate", "rep", "repeat", "repetition", "trial"}) ||
        (has_title && (rank > 1 || leads) && !heading.has({"name", "fabric"}));
    if (counts && numbers_tests) {
      labels.replicate_column = labels.replicate_column.value_or(column);
    } else if (rank > 1 || could_name) {
      // Numbered specimens name the fabrics only if nothing else does.
      candidates.emplace_back(counts && rank == 2 ? 0 : -rank, column);
    }
  }
  if (candidates.empty()) return;
  std::ranges::sort(candidates);
  labels.name_column = candidates[0].second;
  if (!labels.replicate_column) {
    labels.replicate_column = specimen_column(sheet, layout, std::span(candidates).subspan(1));
  }
}

/// Rows of unknown directions would pass for replicates, or for two fabrics.
void check_directions(const Sheet& sheet, const Layout& layout, std::span<const ValueColumn> values,
                      int row) {
  for (int column = 0; column < sheet.columns(); ++column) {
    const Heading& heading = layout.headings[column];
    const bool is_of_a_value = heading.thread != Grain::unstated ||
                               std::ranges::count(values, column, &ValueColumn::index) > 0;
    if (is_of_a_value || heading.words.size() > 2 ||
        !heading.has({"direction", "richtung", "orientation"}) || sheet.is_blank(row, column)) {
      continue;
    }
    const CellLabel label = read_label(sheet.cell(row, column));
    if (label.thread != Grain::unstated || label.summary != Summary::none ||
        Heading(label.name).has({"both", "all"})) {
      continue;
    }
    throw Error(fmt::format("{}: '{}' is not a known direction; write warp, weft or bias",
                            sheet.place(row, column), label.name.substr(0, 40)));
  }
}

class RowLabeller {
 public:
  RowLabeller(const Sheet& sheet, const Layout& layout, std::span<const ValueColumn> values,
              const TitleBlock& title, RowLabels& labels)
      : sheet_(sheet), title_(title), first_value_(values[0].index), labels_(labels) {
    for (int column = 0; column < sheet.columns(); ++column) {
      const Heading& heading = layout.headings[column];
      const bool is_of_the_test =
          heading.has({"by",   "comment", "comments", "date",     "face",   "file",    "id",
                       "note", "notes",   "operator", "position", "remark", "remarks", "replicate",
                       "run",  "side",    "specimen", "test",     "time",   "trial"});
      if (!is_of_the_test && column != labels.name_column &&
          std::ranges::count(values, column, &ValueColumn::index) == 0) {
        describing_.push_back(column);
      }
    }
  }

  /// From its name, and then from the other cells before its values.
  [[nodiscard]] CellLabel label_of(int row) const {
    const std::optional<int> names = labels_.name_column;
    CellLabel label = read_label(names ? sheet_.cell(row, *names) : "",
                                 [&](const std::string& name) { return fabrics_.contains(name); });
    if (label.thread == Grain::unstated) label.thread = thread_of_row(sheet_, row);
    if (label.thread == Grain::mean) {
      label = {label.name, Grain::unstated, std::max(label.summary, Summary::mean)};
    }
    for (int column = 0; column < first_value_ && label.summary == Summary::none; ++column) {
      const CellLabel own = read_label(sheet_.cell(row, column));
      const bool could_say = column == labels_.replicate_column || label.name.empty() ||
                             own.summary > Summary::possible;
      if (own.name.empty() && could_say) label.summary = own.summary;
      if (own.name.empty() && label.thread == Grain::unstated) label.thread = own.thread;
    }
    return label;
  }

  void add(int row, const CellLabel& label) {
    const bool is_mean = label.summary == Summary::mean;
    const bool is_first = labels_.rows.empty();
    const RowLabel last = is_first ? RowLabel() : labels_.rows.back();
    RowLabel own{row, fabric_count_, label.name, label.thread, is_mean};
    if (!label.name.empty()) {
      own.fabric = fabric_for(row, label.name);
    } else if (is_mean && fabric_count_ > 1 && labels_.name_column &&
               !sheet_.cell(row, *labels_.name_column).empty()) {
      return;  // The mean of several fabrics.
    } else if (!is_first && goes_on(last, own)) {
      own.fabric = last.fabric;
    } else {
      own.name = title_.name;
    }
    fabric_count_ = std::max(fabric_count_, own.fabric + 1);
    labels_.rows.push_back(own);
  }

 private:
  struct Known {
    int fabric = 0;
    int first_row = 0;
  };

  /// Rows of one name are of different fabrics where words tell them apart, such as "raw" and
  /// "washed".
  int fabric_for(int row, const std::string& name) {
    const auto differs = [&](int earlier) {
      return std::ranges::any_of(describing_, [&](int column) {
        const auto is_word = [&](int own) {
          const std::string& text = sheet_.cell(own, column);
          return !sheet_.is_blank(own, column) && !sheet_.holds_number(own, column) &&
                 !complaint_about_date(text) && !counts_replicates(text) &&
                 !read_label(text).name.empty();
        };
        return is_word(row) && is_word(earlier) &&
               sheet_.cell(row, column) != sheet_.cell(earlier, column);
      });
    };
    std::vector<Known>& namesakes = fabrics_[name];
    constexpr int most_compared = 100;
    for (int i = std::max(count(namesakes) - most_compared, 0); i < count(namesakes); ++i) {
      if (!differs(namesakes[i].first_row)) return namesakes[i].fabric;
    }
    namesakes.push_back({fabric_count_, row});
    return fabric_count_;
  }

  /// Whether a row without a name is of the fabric above it.
  [[nodiscard]] bool goes_on(const RowLabel& last, const RowLabel& own) const {
    if (own.is_mean || labels_.replicate_column || !title_.name.empty()) return true;
    const bool starts_over =
        !labels_.name_column && own.thread == Grain::warp && last.thread != Grain::warp;
    return own.thread != Grain::unstated && !starts_over;
  }

  const Sheet& sheet_;
  const TitleBlock& title_;
  int first_value_;  // Its column.
  RowLabels& labels_;
  std::vector<int> describing_;  // The columns that may tell fabrics of one name apart.
  std::map<std::string, std::vector<Known>> fabrics_;  // By name.
  int fabric_count_ = 0;
};

}  // namespace

RowLabels label_rows(const Sheet& sheet, const Layout& layout, std::span<const ValueColumn> values,
                     const TitleBlock& title, std::vector<std::string>& warnings) {
  RowLabels labels;
  find_columns(sheet, layout, values, title, labels);
  RowLabeller labeller(sheet, layout, values, title, labels);
  std::vector<int> rows;
  int summaries = 0;
  for (int row = layout.first_row; row < sheet.rows(); ++row) {
    const auto has_number = [&](const ValueColumn& own) {
      return sheet.holds_number(row, own.index);
    };
    if (std::ranges::none_of(values, has_number)) continue;
    check_directions(sheet, layout, values, row);
    rows.push_back(row);
    summaries += labeller.label_of(row).summary == Summary::none ? 0 : 1;
  }
  std::set<std::string> doubtful;
  for (const int row : rows) {
    CellLabel label = labeller.label_of(row);
    const std::string cell = labels.name_column ? sheet.cell(row, *labels.name_column) : "";
    // A word that could be a name is a statistic only among others, or beside a name.
    if (label.summary == Summary::possible && label.name.empty() && !cell.empty()) {
      if (summaries == 1 && cell.find('%') == std::string::npos) {
        label = {cell, label.thread};
      } else {
        doubtful.insert("'" + cell + "'");
      }
    }
    if (label.summary == Summary::none || label.summary == Summary::mean) labeller.add(row, label);
  }
  if (!doubtful.empty()) {
    warnings.push_back(fmt::format("{}: these are taken for statistics, and not for fabrics: {}",
                                   sheet.origin(), fmt::join(doubtful, ", ")));
  }
  return labels;
}

}  // namespace muslin
