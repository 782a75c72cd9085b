// SpreadsheetML, as in ECMA-376 part 1, section 18.
#include <fmt/core.h>

#include <map>
#include <pugixml.hpp>

#include "base/limits.hpp"
#include "base/math.hpp"
#include "base/place.hpp"
#include "base/text.hpp"
#include "formats/tables/archive.hpp"
#include "formats/tables/number_format.hpp"
#include "formats/tables/sheet.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

/// Writers differ in their namespaces' prefixes.
std::string_view local(std::string_view name) { return name.substr(name.find(':') + 1); }

std::vector<pugi::xml_node> children(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node node : parent) {
    if (local(node.name()) == name) found.push_back(node);
  }
  return found;
}

pugi::xml_node child(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node node) { return local(node.name()) == name; });
}

/// Of a string, which may come in runs of different fonts.
std::string text_of(pugi::xml_node string) {
  std::string text = child(string, "t").child_value();
  for (const pugi::xml_node run : children(string, "r")) text += child(run, "t").child_value();
  return text;
}

/// From 0, for a reference such as "AB12".
int column_of(std::string_view reference) {
  int column = 0;
  for (const char letter : reference.substr(0, 3)) {
    if (letter >= 'A' && letter <= 'Z') column = 26 * column + letter - 'A' + 1;
  }
  return column - 1;
}

class Workbook {
 public:
  explicit Workbook(std::string bytes) : archive_(std::move(bytes)) {
    if (!archive_.has("xl/workbook.xml")) throw Error("this archive is not an XLSX workbook");
    for (const pugi::xml_node string : children(root_of("xl/sharedStrings.xml"), "si")) {
      strings_.push_back(text_of(string));
    }
    const pugi::xml_node styles = root_of("xl/styles.xml");
    std::map<int, NumberFormat> own_formats;
    for (const pugi::xml_node format : child(styles, "numFmts")) {
      own_formats[format.attribute("numFmtId").as_int()] =
          NumberFormat(format.attribute("formatCode").value());
    }
    for (const pugi::xml_node style : children(child(styles, "cellXfs"), "xf")) {
      const int id = style.attribute("numFmtId").as_int();
      formats_.push_back(own_formats.contains(id) ? own_formats[id] : NumberFormat::built_in(id));
    }
    counts_from_1904_ =
        child(root_of("xl/workbook.xml"), "workbookPr").attribute("date1904").as_bool();
  }

  std::vector<Sheet> sheets(const std::string& file, std::vector<std::string>& warnings) {
    std::map<std::string, std::string> parts;
    for (const pugi::xml_node link : root_of("xl/_rels/workbook.xml.rels")) {
      const std::string target = link.attribute("Target").value();
      parts[link.attribute("Id").value()] =
          target.starts_with('/') ? target.substr(1) : "xl/" + target;
    }
    std::vector<Sheet> result;
    for (const pugi::xml_node sheet :
         children(child(root_of("xl/workbook.xml"), "sheets"), "sheet")) {
      const pugi::xml_attribute id =
          sheet.find_attribute([](pugi::xml_attribute own) { return local(own.name()) == "id"; });
      const std::string origin = fmt::format("{}[{}]", file, sheet.attribute("name").value());
      if (sheet.attribute("state").as_string("visible") == std::string_view("visible")) {
        result.emplace_back(origin, rows_of(root_of(parts[id.value()])));
      } else {
        warnings.push_back(origin + ": this sheet is hidden, and is not read");
      }
    }
    return result;
  }

 private:
  /// Null if there is no such part.
  pugi::xml_node root_of(const std::string& part) {
    if (!archive_.has(part)) return {};
    if (documents_.contains(part)) return documents_[part].document_element();
    const std::string text = archive_.read(part);
    pugi::xml_document& document = documents_[part];
    if (const auto result = document.load_buffer(
            text.data(), text.size(), pugi::parse_default | pugi::parse_ws_pcdata_single);
        !result) {
      throw Error(fmt::format("its part '{}' is damaged: {}", part, result.description()));
    }
    return document.document_element();
  }

  [[nodiscard]] std::string content_of(pugi::xml_node cell) const {
    const std::string_view type = cell.attribute("t").as_string("n");
    const pugi::xml_text value = child(cell, "v").text();
    if (type == "inlineStr") return text_of(child(cell, "is"));
    if (type == "s") return value.as_uint() < strings_.size() ? strings_[value.as_uint()] : "";
    if (value.empty()) {  // A formula that gives "" has the type of text.
      return type == "str" || child(cell, "f").empty() ? "" : "a formula without its result";
    }
    if (type == "b") return value.as_bool() ? "TRUE" : "FALSE";
    if (type == "d") return replace_all(replace_all(value.get(), "T00:00:00", ""), "T", " ");
    const std::optional<double> number = type == "n" ? try_number(trim(value.get())) : std::nullopt;
    if (!number) return value.get();
    const unsigned style = cell.attribute("s").as_uint();
    return (style < formats_.size() ? formats_[style] : NumberFormat())
        .text_of(*number, counts_from_1904_);
  }

  [[nodiscard]] std::vector<std::vector<std::string>> rows_of(pugi::xml_node worksheet) {
    std::vector<std::vector<std::string>> rows;
    std::int64_t row = -1;
    std::int64_t widest = 0;
    for (const pugi::xml_node line : children(child(worksheet, "sheetData"), "row")) {
      row = std::max<std::int64_t>(line.attribute("r").as_int() - 1LL, row + 1);
      int column = -1;
      for (const pugi::xml_node cell : children(line, "c")) {
        column = std::max(column_of(cell.attribute("r").value()), column + 1);
        std::string content = content_of(cell);
        if (content.empty()) continue;
        widest = std::max<std::int64_t>(widest, column + 1);
        check_limit(static_cast<double>(cells_ + (row + 1) * widest), limits::cells);
        check_limit(static_cast<double>(bytes_ += content.size()), limits::table_bytes);
        rows.resize(row + 1);
        rows.back().resize(column);
        rows.back().push_back(std::move(content));
      }
    }
    cells_ += static_cast<std::int64_t>(rows.size()) * widest;
    return rows;
  }

  Archive archive_;
  std::map<std::string, pugi::xml_document> documents_;
  std::vector<std::string> strings_;
  std::vector<NumberFormat> formats_;  // By style.
  bool counts_from_1904_ = false;
  // In the sheets so far. Cells may share one long text, and sheets one part.
  std::int64_t cells_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace

std::vector<Sheet> parse_xlsx(std::string bytes, const std::string& file,
                              std::vector<std::string>& warnings) {
  return with_place(file, [&] { return Workbook(std::move(bytes)).sheets(file, warnings); });
}

}  // namespace muslin
