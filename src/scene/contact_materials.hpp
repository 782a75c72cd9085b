#pragma once

#include "scene/prepared_scene.hpp"

namespace muslin {

/// By vertex of the cloth's welded mesh, which starts at vertex `first` of the model. Where fabrics
/// meet, a vertex has the mean of its triangles'.
std::vector<ContactMaterial> contact_materials(const PreparedScene::Cloth& cloth,
                                               const Model& model, int first);

}  // namespace muslin
