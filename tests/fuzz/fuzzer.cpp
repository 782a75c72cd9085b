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

// The linker sends calls of operator new here.
void* plain_new(std::size_t size) asm("__real__Znwm");
void* capped_new(std::size_t size) asm("__wrap__Znwm");
void* capped_new(std::size_t size) {
  if (size > most_bytes) throw std::bad_alloc();
  return plain_new(size);
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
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
