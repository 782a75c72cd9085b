#include "curves/usda_parser.hpp"
#include <fmt/core.h>
#include <array>
#include <charconv>
#include <istream>
#include <utility>
#include "core/limits.hpp"
#include "core/math.hpp"
#include "core/text.hpp"
#include "io/file.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

constexpr std::size_t block_size = 1 << 18;
constexpr std::size_t longest_token = 1 << 16;

class Scanner {
 public:
  explicit Scanner(const std::filesystem::path& path) {
    std::array<char, 8> start{};
    const std::string_view magic(
        start.data(), std::fread(start.data(), 1, start.size(), open_file(path, "rb").get()));
    if (magic != "PXR-USDC" && !magic.starts_with("PK")) {
      stream_ = open_text(path);
      refill();
    }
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
    const std::size_t kept = text_.size();
    text_.resize(kept + block_size);
    text_.resize(kept + stream_->read(&text_[kept], block_size).gcount());
  }

  void skip_blanks() {
    for (bool in_comment = false;; ++at_) {
      if (text_.size() - at_ < longest_token && stream_->good()) refill();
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

  std::unique_ptr<std::istream> stream_;
  std::string text_;
  std::size_t at_ = 0;
  int line_ = 1;
};

class Parser {
 public:
  Parser(const std::filesystem::path& path, int frame) : scanner_(path), frame_(frame) {}

  void parse(const std::function<void(std::span<const UsdPrim>)>& visit) {
    std::vector<UsdPrim> prims(1);
    std::string previous;
    for (std::string token; !(token = scanner_.next()).empty(); previous = token) {
      if (token == "def" || token == "over" || token == "class") {
        heading_ = {};
      } else if (token == "=" && previous.ends_with(".timeSamples")) {
        prims.back().values[previous.substr(0, previous.rfind('.'))] = samples();
      } else if (token == "=") {
        prims.back().values.try_emplace(previous, value(true));
      } else if (token == "(" && !previous.empty()) {  // Metadata; the stage's own comes first.
        rest_of_value(token, false);
      } else if (token == "{") {
        check_limit(count(prims), limits::nesting);
        prims.push_back(std::exchange(heading_, {}));
      } else if (token == "}") {
        if (prims.size() == 1) scanner_.fail("a '}' closes nothing");
        visit(prims);
        prims.pop_back();
      } else if (token.starts_with('"')) {
        heading_ = {previous, token.substr(1, token.size() - 2)};
      }
    }
    if (prims.size() > 1) scanner_.fail("the file ends early");
  }

 private:
  UsdPrim::Value value(bool keep) { return rest_of_value(scanner_.next(), keep); }

  UsdPrim::Value rest_of_value(std::string_view token, bool keep) {
    UsdPrim::Value result;
    for (int depth = 0;; token = scanner_.next()) {
      if (token.empty()) scanner_.fail("the file ends early");
      const char first = token[0];
      float number = 0;
      if (first == '(' || first == '[' || first == '{') {
        ++depth;
      } else if (first == ')' || first == ']' || first == '}') {
        --depth;
      } else if (keep && first == '"') {
        result.texts.emplace_back(token.substr(1, token.size() - 2));
      } else if (keep && std::from_chars(token.begin(), token.end(), number).ptr == token.end()) {
        result.numbers.push_back(number);
      }
      if (depth <= 0) return result;
    }
  }

  UsdPrim::Value samples() {
    if (scanner_.next() != "{") scanner_.fail("expected '{' before time samples");
    UsdPrim::Value kept;
    int index = 0;
    for (std::string_view time; (time = scanner_.next()) != "}"; ++index) {
      if (!time.ends_with(':') && scanner_.next() != ":") scanner_.fail("expected a time and ':'");
      UsdPrim::Value sample = value(index <= frame_);
      if (index <= frame_) kept = std::move(sample);
    }
    kept.samples = index;
    return kept;
  }

  Scanner scanner_;
  int frame_;
  UsdPrim heading_;
};

}  // namespace

std::span<const float> UsdPrim::numbers(const std::string& key) const {
  return values.contains(key) ? values.at(key).numbers : std::span<const float>();
}

std::string UsdPrim::text(const std::string& key, const std::string& absent) const {
  return values.contains(key) && !values.at(key).texts.empty() ? values.at(key).texts[0] : absent;
}

void parse_usda(const std::filesystem::path& path, int frame,
                const std::function<void(std::span<const UsdPrim>)>& visit) {
  Parser(path, frame).parse(visit);
}

}  // namespace muslin
