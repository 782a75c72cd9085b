#include "formats/files/in_memory.hpp"

#include <fmt/core.h>

#include <cstdint>
#include <map>
#include <mutex>
#include <utility>

namespace muslin {
namespace {

struct NamedValues {
  std::mutex mutex;
  std::map<std::string, std::shared_ptr<const std::any>> values;
  std::uint64_t made = 0;
};

NamedValues& named_values() {
  static NamedValues all;
  return all;
}

}  // namespace

InMemory::InMemory(std::string_view kind, std::string_view extension, std::any value) {
  NamedValues& all = named_values();
  const std::scoped_lock lock(all.mutex);
  name_ = fmt::format("<{} {}>{}", kind, ++all.made, extension);
  all.values[name_] = std::make_shared<const std::any>(std::move(value));
}

InMemory::~InMemory() {
  NamedValues& all = named_values();
  const std::scoped_lock lock(all.mutex);
  all.values.erase(name_);
}

std::shared_ptr<const std::any> InMemory::find(const std::filesystem::path& name) {
  NamedValues& all = named_values();
  const std::scoped_lock lock(all.mutex);
  const auto found = all.values.find(name);
  return found == all.values.end() ? nullptr : found->second;
}

}  // namespace muslin
