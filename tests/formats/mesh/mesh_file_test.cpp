#include "formats/mesh/mesh_file.hpp"

#include <gmock/gmock.h>

#include "formats/mesh/obj_file.hpp"
#include "support/helpers.hpp"

namespace muslin {
namespace {

constexpr std::string_view obj = R"(# a comment
stray words
v 0 0 0 1 0 0
v 1 0 0
v 1 1 0
v 0 \
  1 0
vt 0 0
vt 1 1
g collar cuff
usemtl red silk
f 1/1/1 2/2/1 3/1/1 -1/-1/1
g
f 1//1 3//1 4//1 # another
)";

constexpr std::string_view ply = R"(ply
format ascii 1.0
element vertex 3
property float x
property float y
property float z
element face 1
property list uchar int vertex_indices
end_header
0 0 0
1 0 0
0 2 0
3 0 1 2
)";

TEST(Obj, ReadsWhatExportersWrite) {
  const PolyMesh mesh = parse_obj(obj, "m.obj");
  EXPECT_EQ(mesh.positions[3], (Vec3{0, 1, 0}));
  EXPECT_EQ(mesh.faces[0][3].vertex, 3);
  EXPECT_EQ(mesh.faces[0][3].uv, 1);
  EXPECT_EQ(mesh.faces[1][0].uv, -1);
  EXPECT_THAT(mesh.groups.at("cuff"), testing::ElementsAre(0));
  EXPECT_THAT(mesh.groups.at("red silk"), testing::ElementsAre(0, 1));
  EXPECT_EQ(obj_text(parse_obj(obj_text(mesh), "")), obj_text(mesh));
}

TEST(Obj, ErrorsNameTheLine) {
  EXPECT_EQ(error_from([] { parse_obj("v 0 0 0\nv 0;5 0 0", "m.obj"); }),
            "m.obj:2: '0;5' is not a number");
  EXPECT_EQ(error_from([] { parse_obj("v 0 0 0\n\nf 1 1 2", "m.obj"); }),
            "m.obj:3: a face uses vertex 2, but those before it are 1 to 1");
}

TEST(MeshFiles, ADamagedOneGivesValidIndicesOrAnError) {
  EXPECT_EQ(parse_ply(std::string(ply)).positions[2].y, 2);
  Random random(1);
  for (int trial = 0; trial < 6000; ++trial) {
    std::string text(trial % 2 == 0 ? obj : ply);
    const int place = random.below(count(text));
    text.replace(place, random.below(3), 1, text[random.below(count(text))]);
    PolyMesh mesh;
    error_from([&] { mesh = trial % 2 == 0 ? parse_obj(text, "") : parse_ply(text); });
    for (const PolyMesh::Face& face : mesh.faces) {
      for (const auto [vertex, uv] : face) {
        ASSERT_TRUE(vertex >= 0 && vertex < count(mesh.positions) && uv < count(mesh.uvs)) << text;
      }
    }
  }
}

}  // namespace
}  // namespace muslin
