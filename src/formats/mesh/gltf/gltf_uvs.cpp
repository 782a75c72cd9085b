#include "formats/mesh/gltf/gltf_uvs.hpp"

namespace muslin {
namespace {

struct TextureUse {
  int set = 0;
  const tinygltf::Value* transform = nullptr;
};

/// That of the colour, or else of the first other map.
TextureUse main_texture(const tinygltf::Material& material) {
  std::vector<TextureUse> uses;
  const auto add = [&](const auto& texture) {
    if (texture.index < 0) return;
    const tinygltf::Value* transform = extension_in(texture.extensions, "KHR_texture_transform");
    const bool has_set = transform != nullptr && transform->Has("texCoord");
    uses.push_back(
        {has_set ? whole_number_in(*transform, "texCoord") : texture.texCoord, transform});
  };
  add(material.pbrMetallicRoughness.baseColorTexture);
  add(material.normalTexture);
  add(material.pbrMetallicRoughness.metallicRoughnessTexture);
  add(material.emissiveTexture);
  return uses.empty() ? TextureUse() : uses[0];
}

double number_of(const tinygltf::Value& value) {
  if (!value.IsNumber()) throw Error("a texture's transform holds something that is not a number");
  return value.GetNumberAsDouble();
}

Vec2 pair_in(const tinygltf::Value& table, const std::string& key, Vec2 absent) {
  if (!table.Has(key)) return absent;
  const tinygltf::Value& pair = table.Get(key);
  if (pair.ArrayLen() != 2) throw Error(fmt::format("a texture's {} needs two numbers", key));
  return {number_of(pair.Get(0)), number_of(pair.Get(1))};
}

/// It scales, turns and then shifts. V still points down, so the turn is anticlockwise on the
/// picture.
void apply(const tinygltf::Value& transform, std::vector<Vec2>& uvs) {
  const Vec2 scale = pair_in(transform, "scale", {1, 1});
  const Vec2 offset = pair_in(transform, "offset", {});
  const auto [cosine, sine] =
      direction_at(transform.Has("rotation") ? number_of(transform.Get("rotation")) : 0);
  for (Vec2& uv : uvs) {
    const Vec2 scaled{scale.x * uv.x, scale.y * uv.y};
    uv = offset + Vec2{cosine * scaled.x + sine * scaled.y, cosine * scaled.y - sine * scaled.x};
  }
}

}  // namespace

std::vector<Vec2> read_uvs(GltfData& data, const tinygltf::Primitive& primitive,
                           std::size_t vertices) {
  const TextureUse use =
      primitive.material < 0
          ? TextureUse()
          : main_texture(item(data.model().materials, primitive.material, "material"));
  auto found = primitive.attributes.find(fmt::format("TEXCOORD_{}", use.set));
  if (found == primitive.attributes.end()) found = primitive.attributes.find("TEXCOORD_0");
  if (found == primitive.attributes.end()) return {};
  const std::vector<double> values = data.numbers(found->second, 2 * vertices);
  std::vector<Vec2> uvs;
  for (std::size_t i = 0; i < vertices; ++i) uvs.push_back({values[2 * i], values[2 * i + 1]});
  if (use.transform != nullptr) apply(*use.transform, uvs);
  for (Vec2& uv : uvs) uv.y = 1 - uv.y;
  return uvs;
}

}  // namespace muslin
