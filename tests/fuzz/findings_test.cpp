#include <gtest/gtest.h>
#include <unistd.h>
#include "formats/files/file.hpp"
#include "fuzz/readers.hpp"

namespace muslin {
namespace {

/// Reads each file of tests/fuzz/SET/READER/, and checks whether it is taken.
void expect_taken(const std::string& set, bool is_taken) {
  const std::filesystem::path tests = MUSLIN_TESTS;
  const std::filesystem::path scratch =
      testing::TempDir() + "muslin-" + set + std::to_string(getpid());
  std::filesystem::copy(tests / "released/files", scratch);
  int files = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(tests / "fuzz" / set)) {
    if (entry.is_directory()) continue;
    const std::string reader = entry.path().parent_path().filename();
    EXPECT_EQ(try_reading(reader, read_bytes(entry), scratch), is_taken) << entry.path();
    ++files;
  }
  EXPECT_GT(files, 0);
  std::filesystem::remove_all(scratch);
}

TEST(Fuzzing, StartsFromFilesThatAreRead) { expect_taken("seeds", true); }

TEST(Fuzzing, EachFindingIsRefusedWithAnError) { expect_taken("findings", false); }

}  // namespace

}  // namespace muslin
