#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaYca.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <fmt/core.h>
#include <map>
#include "base/math.hpp"
#include "base/text.hpp"
#include "formats/picture/codecs.hpp"
#include "formats/picture/picture_file.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

constexpr std::array members{&Rgb::r, &Rgb::g, &Rgb::b};

Imf::Slice slice_of(const Picture& picture, int channel, const Imath::Box2i& window,
                    const Imf::Channel& stored = {}) {
  return Imf::Slice::Make(Imf::FLOAT, &(picture.pixels[0].*members[channel]), window, sizeof(Rgb),
                          sizeof(Rgb) * picture.width, stored.xSampling, stored.ySampling);
}

Picture allocate_for(const Imath::Box2i& window) {
  return allocate_picture(1L + window.max.x - window.min.x, 1L + window.max.y - window.min.y);
}

/// Of each part. The library makes tables for the stated sizes as it opens a file, so these are
/// read first.
std::vector<Imf::Header> read_headers(Imf::IStream& stream) {
  constexpr int multi_part_flag = 0x1000;
  std::array<int, 2> magic_and_version{};
  stream.read(reinterpret_cast<char*>(magic_and_version.data()), sizeof magic_and_version);
  std::vector<Imf::Header> headers;
  do {
    Imf::Header header;
    header.readFrom(stream, magic_and_version[1]);
    if (header.readsNothing()) break;
    const auto [low, high] = header.dataWindow();
    check_image_size(1L + high.x - low.x, 1L + high.y - low.y);
    headers.push_back(std::move(header));
  } while ((magic_and_version[1] & multi_part_flag) != 0);
  return headers;
}

/// The channels of one layer that make a picture.
struct ColourChannels {
  int part = 0;
  std::string layer;
  std::vector<std::string> names;  // Red, green and blue, or one for grey.
  bool has_chroma = false;         // They are Y, RY and BY instead.
  int merit = 0;
};

/// `channels` has their full names, by their last words in lower case.
ColourChannels colour_of(ColourChannels own, std::map<std::string, std::string> channels,
                         std::string_view part_name) {
  for (const auto& [r, g, b] : {std::array{"r", "g", "b"}, {"red", "green", "blue"}}) {
    if (channels.contains(r) && channels.contains(g) && channels.contains(b)) {
      own.names = {channels[r], channels[g], channels[b]};
    }
  }
  own.has_chroma = own.names.empty() && channels.contains("y") && channels.contains("ry") &&
                   channels.contains("by");
  if (own.has_chroma) own.names = {channels["y"], channels["ry"], channels["by"]};
  const bool has_colour = !own.names.empty();
  if (channels.contains("y") && !channels.contains("x")) channels = {{"y", channels["y"]}};
  if (channels.size() > 1) channels.erase("a");
  if (own.names.empty() && channels.size() == 1) own.names = {channels.begin()->second};
  // Renderers have these names for the whole picture, beside those of its passes.
  const std::string name = to_lower(own.layer.empty() ? part_name : own.layer);
  constexpr std::array whole{"",          "beauty", "color", "combined",
                             "composite", "image",  "rgb",   "rgba"};
  const bool is_whole = std::ranges::count(whole, name.substr(name.rfind('.') + 1)) > 0 &&
                        (has_colour || !channels.contains("z"));
  if (!own.names.empty()) {
    own.merit = 1 + (has_colour ? 2 : 0) + (is_whole ? 4 : 0) + (name.empty() ? 1 : 0);
  }
  return own;
}

ColourChannels choose_colour(const std::vector<Imf::Header>& headers) {
  std::vector<ColourChannels> layers;
  for (int part = 0; part < count(headers); ++part) {
    std::map<std::string, std::map<std::string, std::string>> by_layer;
    const Imf::Header& header = headers[part];
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
      const std::string name = channel.name();
      const std::size_t start = name.rfind('.') + 1;
      by_layer[name.substr(0, start == 0 ? 0 : start - 1)][to_lower(name.substr(start))] = name;
    }
    for (const auto& [layer, channels] : by_layer) {
      layers.push_back(colour_of({part, layer}, channels, header.hasName() ? header.name() : ""));
    }
  }
  std::ranges::stable_sort(layers, std::greater(), &ColourChannels::merit);
  if (layers.empty() || layers[0].merit == 0) {
    throw Error("it has no channels of colour or of grey");
  }
  if (layers.size() > 1 && layers[1].merit == layers[0].merit) {
    throw Error(fmt::format("the picture could be in '{}' or in '{}'; save that layer alone",
                            layers[0].names[0], layers[1].names[0]));
  }
  return layers[0];
}

/// From the red, green and blue slots of a picture that hold Y, RY and BY. These are the luminance,
/// and how far red and blue exceed it, as shares; the last two may have one sample for several
/// pixels.
void from_luminance_and_chroma(const Imf::Header& header, const ColourChannels& colour,
                               Picture& picture) {
  const Imath::V3f weights = Imf::RgbaYca::computeYw(
      Imf::hasChromaticities(header) ? Imf::chromaticities(header) : Imf::Chromaticities());
  const Picture stored = picture;
  const std::array channels{header.channels()[colour.names[1]], header.channels()[colour.names[2]]};
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      const auto chroma = [&](int i) {
        return stored.at(x / channels[i].xSampling, y / channels[i].ySampling).*members[1 + i];
      };
      const float luminance = stored.at(x, y).r;
      const float red = luminance * (1 + chroma(0));
      const float blue = luminance * (1 + chroma(1));
      picture.at(x, y) = {red, (luminance - weights.x * red - weights.z * blue) / weights.y, blue};
    }
  }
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
    const ColourChannels colour = choose_colour(read_headers(stream));
    stream.seekg(0);
    Imf::MultiPartInputFile file(stream);
    Imf::InputPart part(file, colour.part);
    const Imath::Box2i window = part.header().dataWindow();
    Picture picture = allocate_for(window);
    Imf::FrameBuffer slices;
    for (int i = 0; i < count(colour.names); ++i) {
      slices.insert(colour.names[i],
                    slice_of(picture, i, window, part.header().channels()[colour.names[i]]));
    }
    part.setFrameBuffer(slices);
    part.readPixels(window.min.y, window.max.y);
    if (colour.has_chroma) from_luminance_and_chroma(part.header(), colour, picture);
    for (Rgb& pixel : picture.pixels) pixel = colour.names.size() == 1 ? grey(pixel.r) : pixel;
    return picture;
  } catch (const std::exception& error) {
    throw Error(std::string("unreadable EXR: ") + error.what());
  }
}

}  // namespace muslin
