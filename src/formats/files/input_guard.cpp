#include "formats/files/input_guard.hpp"
#include <utility>
#include "muslin/error.hpp"

namespace muslin {
namespace {

thread_local InputGuard* innermost = nullptr;

}  // namespace

InputGuard::InputGuard() : outer_(std::exchange(innermost, this)) {}
InputGuard::~InputGuard() { innermost = outer_; }

void InputGuard::note(const std::filesystem::path& input) {
  if (innermost == nullptr || !innermost->is_open_) return;
  std::error_code unknown;
  std::filesystem::path file = std::filesystem::canonical(input, unknown);
  if (unknown) return;
  innermost->names_.insert(input);
  if (innermost->inputs_.insert(file).second) innermost->ordered_.push_back(std::move(file));
}

bool InputGuard::is_input(const std::filesystem::path& file) {
  std::error_code unknown;
  return innermost != nullptr &&
         innermost->inputs_.contains(std::filesystem::canonical(file, unknown));
}

void InputGuard::check(const std::filesystem::path& output) {
  if (is_input(output)) {
    throw Error(output.string() + ": the output would replace an input; give it another name");
  }
}

}  // namespace muslin
