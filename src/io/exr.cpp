#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include "io/codecs.hpp"
#include "io/picture_file.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

constexpr std::array members{&Rgb::r, &Rgb::g, &Rgb::b};

Imf::Slice slice_of(const Picture& picture, int channel, const Imath::Box2i& window) {
  return Imf::Slice::Make(Imf::FLOAT, &(picture.pixels[0].*members[channel]), window, sizeof(Rgb),
                          sizeof(Rgb) * picture.width);
}

}  // namespace

std::string encode_exr(std::span<const ExrLayer> layers) {
  Imf::Header header(layers[0].picture.width, layers[0].picture.height);
  Imf::FrameBuffer slices;
  for (const ExrLayer& layer : layers) {
    for (int channel = 0; channel < 3; ++channel) {
      const std::string name =
          layer.name + (layer.name.empty() ? "" : ".") + layer.channels[channel];
      header.channels().insert(name, Imf::Channel(Imf::FLOAT));
      slices.insert(name, slice_of(layer.picture, channel, header.dataWindow()));
    }
  }
  Imf::StdOSStream stream;
  {
    Imf::OutputFile file(stream, header);
    file.setFrameBuffer(slices);
    file.writePixels(layers[0].picture.height);
  }
  return stream.str();
}

Picture decode_exr(const std::string& bytes) {
  try {
    Imf::StdISStream stream;
    stream.str(bytes);
    // The library makes tables for the stated size as it opens a file, so the size is read first.
    Imf::Header header;
    std::array<int, 2> magic_and_version{};
    stream.read(reinterpret_cast<char*>(magic_and_version.data()), sizeof magic_and_version);
    header.readFrom(stream, magic_and_version[1]);
    const Imath::Box2i window = header.dataWindow();
    Picture picture =
        allocate_picture(1L + window.max.x - window.min.x, 1L + window.max.y - window.min.y);
    stream.seekg(0);
    Imf::InputFile file(stream);
    const Imf::ChannelList& channels = file.header().channels();
    const bool is_grey = channels.findChannel("G") == nullptr;
    if (channels.begin() == channels.end()) throw Error("it has no channels");
    Imf::FrameBuffer slices;
    for (int channel = 0; channel < (is_grey ? 1 : 3); ++channel) {
      const char* only = channels.findChannel("Y") != nullptr ? "Y" : channels.begin().name();
      slices.insert(is_grey ? only : std::string(1, "RGB"[channel]),
                    slice_of(picture, channel, window));
    }
    file.setFrameBuffer(slices);
    file.readPixels(window.min.y, window.max.y);
    for (Rgb& pixel : picture.pixels) pixel = is_grey ? grey(pixel.r) : pixel;
    return picture;
  } catch (const std::exception& error) {
    throw Error(std::string("unreadable EXR: ") + error.what());
  }
}

}  // namespace muslin
