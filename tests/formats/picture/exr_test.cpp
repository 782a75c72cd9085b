#include <gtest/gtest.h>

#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include "formats/picture/picture_file.hpp"

namespace muslin {
namespace {

TEST(Exr, SubsampledChromaComesBackAsColour) {
  constexpr int side = 64;
  const Imath::Box2i window({-4, 2}, {side - 5, side + 1});
  std::vector<Imf::Rgba> pixels(side * side, {0.8F, 0.2F, 0.05F});
  std::fill(pixels.begin() + side * side / 2, pixels.end(), Imf::Rgba(0.1F, 0.3F, 0.9F));
  Imf::StdOSStream stream;
  {
    Imf::RgbaOutputFile file(stream, Imf::Header(window, window), Imf::WRITE_YC);
    file.setFrameBuffer(pixels.data() - window.min.x - side * window.min.y, 1, side);
    file.writePixels(side);
  }
  const Picture picture = decode_exr(stream.str());
  for (const auto& [y, colour] : {std::pair(4, Rgb{0.8F, 0.2F, 0.05F}), {59, {0.1F, 0.3F, 0.9F}}}) {
    for (const auto channel : {&Rgb::r, &Rgb::g, &Rgb::b}) {
      EXPECT_NEAR(picture.at(side - 1, y).*channel, colour.*channel, 0.03) << y;
    }
  }
}

}  // namespace
}  // namespace muslin
