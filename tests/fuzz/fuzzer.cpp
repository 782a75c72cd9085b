// libFuzzer's entry. MUSLIN_READER names the reader, whose files go into the working folder.
#include <cstdint>
#include <cstdlib>
#include <new>

#include "fuzz/readers.hpp"

namespace {

// A few words of a scene or a draft may rightly ask for minutes of work. With MUSLIN_MOST_BYTES,
// such an input ends at its first large allocation, and the time goes to parsing.
std::size_t most_bytes = SIZE_MAX;

}  // namespace

void* operator new(std::size_t size) {
  void* memory = size <= most_bytes ? std::malloc(size) : nullptr;
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data,
                                      std::size_t size) {  // NOLINT(readability-identifier-naming)
  const char* cap = std::getenv("MUSLIN_MOST_BYTES");
  most_bytes = cap != nullptr ? std::atoll(cap) : SIZE_MAX;
  try {
    muslin::try_reading(std::getenv("MUSLIN_READER"), {reinterpret_cast<const char*>(data), size},
                        ".");
  } catch (const std::bad_alloc&) {
    if (cap == nullptr) throw;
  }
  most_bytes = SIZE_MAX;
  return 0;
}
