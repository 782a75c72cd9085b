#include "formats/curves/usda_parser.hpp"
#include <fmt/core.h>
#include <array>
#include <charconv>
#include <utility>
#include "base/limits.hpp"
#include "base/math.hpp"
#include "base/text.hpp"
#include "formats/files/text_stream.hpp"
#include "geometry/skeleton.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

constexpr std::size_t longest_token = 1 << 16;

class Scanner {
 public:
  explicit Scanner(const std::filesystem::path& path) : stream_(path) {
    refill();
    if (!trim(text_).starts_with("#usda")) {
      throw Error("not USD text; convert it with usdcat to .usda");
    }
  }

  /// A word, a sign, or a string with its quotes; empty at the end. It lasts until the next.
  std::string_view next() {
    skip_blanks();
    if (at_ == text_.size()) return {};
    const std::size_t start = at_++;
    const char first = text_[start];
    if (const std::size_t kind = std::string_view("\"'@<").find(first); kind != std::string::npos) {
      skip_string(text_.compare(start, 3, std::string(3, first)) == 0
                      ? std::string(3, first)
                      : std::string(1, "\"'@>"[kind]),
                  start);
    } else if (!ends_word(first)) {
      while (at_ < text_.size() && !ends_word(text_[at_])) ++at_;
    }
    return std::string_view(text_).substr(start, at_ - start);
  }

  [[noreturn]] void fail(std::string_view message) const {
    throw Error(fmt::format("line {}: {}", line_, message));
  }

 private:
  static bool ends_word(char c) {
    return static_cast<unsigned char>(c) <= ' ' || c == ',' || c == '(' || c == ')' || c == '[' ||
           c == ']' || c == '{' || c == '}' || c == '=' || c == ';';
  }

  void refill() {
    text_.erase(0, std::exchange(at_, 0));
    has_more_ = stream_.read_into(text_);
  }

  void skip_blanks() {
    for (bool in_comment = false;; ++at_) {
      if (text_.size() - at_ < longest_token && has_more_) refill();
      if (at_ == text_.size()) return;
      const char c = text_[at_];
      in_comment = c != '\n' && (in_comment || c == '#');
      line_ += c == '\n' ? 1 : 0;
      if (!in_comment && static_cast<unsigned char>(c) > ' ' && c != ',' && c != ';') return;
    }
  }

  void skip_string(const std::string& closing, std::size_t start) {
    for (at_ = start + closing.size();
         text_.compare(std::min(at_, text_.size()), closing.size(), closing) != 0; ++at_) {
      if (at_ >= text_.size()) fail("a string does not end");
      if (text_[at_] == '\\') ++at_;
    }
    at_ += closing.size();
  }

  TextStream stream_;
  bool has_more_ = true;
  std::string text_;
  std::size_t at_ = 0;
  int line_ = 1;
};

/// Linear between two samples, as USD is. Whole numbers and arrays that change size are held.
UsdPrim::Value blended(UsdPrim::Value before, const UsdPrim::Value& after, double share,
                       std::string_view type) {
  if (type.starts_with("int") || before.numbers.size() != after.numbers.size()) return before;
  if (type.starts_with("quat")) {
    const std::vector<double> turn =
        interpolated({before.numbers.begin(), before.numbers.end()},
                     {after.numbers.begin(), after.numbers.end()}, share, true);
    return {{turn.begin(), turn.end()}};
  }
  for (std::size_t i = 0; i < before.numbers.size(); ++i) {
    before.numbers[i] = std::lerp(before.numbers[i], after.numbers[i], static_cast<float>(share));
  }
  return before;
}

class Parser {
 public:
  explicit Parser(const std::filesystem::path& path) : scanner_(path) {}

  void parse(const std::function<double(const UsdPrim&)>& time_of,
             const std::function<void(std::span<const UsdPrim>)>& visit) {
    std::vector<UsdPrim> prims(1);
    std::string token(scanner_.next());
    if (token == "(") {
      read_metadata(prims[0]);
      token = scanner_.next();
    }
    time_ = time_of(prims[0]);
    for (std::array<std::string, 2> earlier; !token.empty(); token = scanner_.next()) {
      const auto& [type, name] = earlier;
      if (token == "def" || token == "over" || token == "class") {
        check_limit(count(prims), limits::nesting);
        prims.push_back(read_heading(token));
      } else if (token == "=") {
        read_property(type, name, prims.back());
      } else if (token == "(") {  // The metadata of a property.
        rest_of_value(token, false);
      } else if (token == "}") {
        if (prims.size() == 1) scanner_.fail("a '}' closes nothing");
        visit(prims);
        prims.pop_back();
      }
      if (token != "[" && token != "]") earlier = {std::move(earlier[1]), token};
    }
    if (prims.size() > 1) scanner_.fail("the file ends early");
  }

 private:
  std::string_view next() {
    const std::string_view token = scanner_.next();
    if (token.empty()) scanner_.fail("the file ends early");
    return token;
  }

  /// Up to and with its '{'.
  UsdPrim read_heading(const std::string& specifier) {
    UsdPrim prim{specifier};
    for (std::string token; (token = next()) != "{";) {
      if (token == "(") {
        read_metadata(prim);
      } else if (is_string(token)) {
        prim.name = token.substr(1, token.size() - 2);
      } else {
        prim.type = token;
      }
    }
    return prim;
  }

  /// After its '('.
  void read_metadata(UsdPrim& prim) {
    std::string key;
    for (std::string token; (token = next()) != ")"; key = token) {
      if (token == "=") prim.values[key] = value(true);
      if (token == "(") rest_of_value(token, false);
    }
  }

  void read_property(const std::string& type, const std::string& name, UsdPrim& prim) {
    if (type == "variantSet") {
      prim.values[type] = value(false);
    } else if (name.ends_with(".timeSamples")) {
      read_samples(type, name.substr(0, name.rfind('.')), prim);
    } else {
      prim.values.try_emplace(name, value(true));  // Samples take precedence.
    }
  }

  static bool is_string(std::string_view token) { return token[0] == '"' || token[0] == '\''; }

  UsdPrim::Value value(bool keep) { return rest_of_value(next(), keep); }

  UsdPrim::Value rest_of_value(std::string_view token, bool keep) {
    UsdPrim::Value result;
    for (int depth = 0;; token = next()) {
      const char first = token[0];
      float number = 0;
      if (first == '(' || first == '[' || first == '{') {
        ++depth;
      } else if (first == ')' || first == ']' || first == '}') {
        --depth;
      } else if (keep && std::from_chars(token.begin(), token.end(), number).ptr == token.end()) {
        result.numbers.push_back(number);
      } else if (keep && token != "None") {
        result.texts.emplace_back(is_string(token) ? token.substr(1, token.size() - 2) : token);
      }
      if (depth <= 0) return result;
    }
  }

  void read_samples(const std::string& type, const std::string& name, UsdPrim& prim) {
    if (next() != "{") scanner_.fail("expected '{' before time samples");
    std::optional<std::pair<double, double>> span;
    for (std::string word; (word = next()) != "}";) {
      const bool has_colon = word.ends_with(':');
      const std::optional<double> time =
          try_number(word.substr(0, word.size() - (has_colon ? 1 : 0)));
      if (!time || (!has_colon && next() != ":")) scanner_.fail("expected a time and ':'");
      if (span && *time <= span->second) scanner_.fail("time samples are out of order");
      const bool is_needed = !span || span->second < time_;
      UsdPrim::Value sample = value(is_needed);
      if (!span || *time <= time_) {
        prim.values[name] = std::move(sample);
      } else if (is_needed) {
        prim.values[name] = blended(std::move(prim.values[name]), sample,
                                    (time_ - span->second) / (*time - span->second), type);
      }
      span = {span ? span->first : *time, *time};
    }
    if (span && span->second > span->first) prim.spans[name] = *span;
  }

  Scanner scanner_;
  double time_ = 0;
};

}  // namespace

std::span<const float> UsdPrim::numbers(const std::string& key) const {
  return values.contains(key) ? values.at(key).numbers : std::span<const float>();
}

std::optional<double> UsdPrim::number(const std::string& key) const {
  if (numbers(key).empty()) return std::nullopt;
  // The decimal that was written, rather than the float that is nearest to it.
  return try_number(fmt::format("{}", numbers(key)[0])).value_or(numbers(key)[0]);
}

std::string UsdPrim::text(const std::string& key, const std::string& absent) const {
  return values.contains(key) && !values.at(key).texts.empty() ? values.at(key).texts[0] : absent;
}

void parse_usda(const std::filesystem::path& path,
                const std::function<double(const UsdPrim&)>& time_of,
                const std::function<void(std::span<const UsdPrim>)>& visit) {
  Parser(path).parse(time_of, visit);
}

}  // namespace muslin
