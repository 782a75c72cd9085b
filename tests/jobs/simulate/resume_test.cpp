#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <stdexcept>
#include <string>

#include "formats/checkpoint/checkpoint.hpp"
#include "formats/files/output.hpp"
#include "muslin/simulate.hpp"

namespace muslin {
namespace {

/// A strip in centimetres that is pulled until it tears.
constexpr std::string_view torn_strip = R"(duration = 0.3
fps = 30
[[cloth]]
fabric = "shirting"
units = "cm"
rectangle = { size = [0.12, 0.2], resolution = 0.02, normal = [0, 0, 1] }
tear_strain = 0.05
[[cloth.pins]]
box = [[-1, -1, -1], [1, -0.0999, 1]]
[[cloth.pins]]
box = [[-1, 0.0999, -1], [1, 1, 1]]
motion = [{ time = 0 }, { time = 0.3, translate = [0, 0.06, 0] }]
)";

/// Its parameters are the output's name, and its checkpoint's.
class ResumedRun : public testing::TestWithParam<std::pair<std::string, std::string>> {
 protected:
  void SetUp() override {
    make_folder(folder);
    write_bytes(folder / "scene.toml", torn_strip);
  }
  void TearDown() override { std::filesystem::remove_all(folder); }

  [[nodiscard]] Simulation run(const Progress& progress = {}) const {
    return simulate(
        folder / "scene.toml", folder / GetParam().first,
        {.solver = Solver::realtime, .progress = progress, .report = folder / "shot.html"});
  }

  void interrupt() const {
    const auto stop_late = [](double done) {
      if (done > 0.75) throw std::runtime_error("interrupted");
    };
    EXPECT_THROW(static_cast<void>(run(stop_late)), std::runtime_error);
  }

  std::filesystem::path folder = testing::TempDir() + "muslin-resumed-" + std::to_string(getpid());
};

TEST_P(ResumedRun, TornClothHasTheFiguresAndThePageOfAnUnbrokenRun) {
  const Simulation whole = run();
  const std::string page = read_bytes(folder / "shot.html");
  EXPECT_THAT(page, testing::Not(testing::HasSubstr("cannot be drawn")));
  interrupt();
  const Simulation resumed = run();
  EXPECT_EQ(resumed.resumed_from, 8);
  EXPECT_EQ(resumed.strain, whole.strain);
  EXPECT_EQ(resumed.crossings, whole.crossings);
  EXPECT_TRUE(read_bytes(folder / "shot.html") == page);
}

TEST_P(ResumedRun, FramesWithoutARecordAreMeasuredWithTheTearsThatTheyHad) {
  const Simulation whole = run();
  interrupt();
  Checkpoint checkpoint = read_checkpoint(folder / GetParam().second);
  const Rips& rips = checkpoint.snapshot.state.rips;
  ASSERT_LT(rips.copies_by(3), rips.copies_by(7));
  checkpoint.inspections.clear();
  write_bytes(folder / GetParam().second, checkpoint_bytes(checkpoint));
  const Simulation resumed = run();
  EXPECT_EQ(resumed.resumed_from, 8);
  EXPECT_THAT(resumed.strain, testing::Pointwise(testing::DoubleNear(1e-5), whole.strain));
  EXPECT_EQ(resumed.crossings, whole.crossings);
}

INSTANTIATE_TEST_SUITE_P(Outputs, ResumedRun,
                         testing::Values(std::pair("out", "out/muslin.checkpoint"),
                                         std::pair("out.usda", "out.usda.checkpoint")));

}  // namespace
}  // namespace muslin
