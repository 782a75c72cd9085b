#include "formats/picture/codecs.hpp"

#include <gmock/gmock.h>

#include "support/helpers.hpp"

namespace muslin {
namespace {

Image noise() {
  Image image(13, 7);
  Random random(1);
  for (std::uint8_t& level : image.pixels) level = random.below(256);
  return image;
}

TEST(Png, KeepsPixelsAndScale) {
  const DecodedImage decoded = decode_png(encode_png(noise(), 0.00125));
  EXPECT_EQ(decoded.image[0].width, 13);
  EXPECT_EQ(luma(decoded.image).pixels, noise().pixels);
  EXPECT_DOUBLE_EQ(decoded.scale.value(), 0.00125);
  EXPECT_FALSE(decode_png(encode_png(noise())).scale);
}

TEST(Png, AFileCutAnywhereIsRefused) {
  const std::string bytes = encode_png(noise());
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    ASSERT_THAT(error_from([&] { decode_png(bytes.substr(0, size)); }),
                testing::StartsWith("damaged PNG"));
  }
}

}  // namespace
}  // namespace muslin
