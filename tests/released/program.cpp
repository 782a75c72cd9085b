// Written against the first release. Run it in a copy of files/ that has a drape.png at 1 mm/px.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <muslin/calibrate.hpp>
#include <muslin/drape.hpp>
#include <muslin/error.hpp>
#include <muslin/fabric.hpp>
#include <muslin/files.hpp>
#include <muslin/lab.hpp>
#include <muslin/mesh.hpp>
#include <muslin/progress.hpp>
#include <muslin/realtime.hpp>
#include <muslin/render.hpp>
#include <muslin/scene_run.hpp>
#include <muslin/simulate.hpp>
#include <muslin/solver.hpp>
#include <muslin/vector.hpp>
#include <muslin/weave.hpp>

namespace {

using namespace muslin;

void expect(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "wrong: %s\n", what);
  std::exit(1);
}

bool is_near(double value, double wanted, double share) {
  return std::abs(value / wanted - 1) < share;
}

const Rig rig{.specimen = 0.3, .specimen_length = std::nullopt, .disc = 0.18};
const Progress progress = [](double fraction) {
  expect(fraction >= 0 && fraction <= 1, "progress");
};

Fabric fabrics() {
  const Fabric fabric{
      .name = "own",
      .weight = 0.15,
      .thickness = 4e-4,
      .friction = 0.3,
      .stretch = Fabric::Stretch{.warp = 2000, .weft = 2000, .shear = 30},
      .bending = Fabric::Bending{.warp = 8e-6, .weft = 8e-6, .bias = std::nullopt},
      .compression = 1,
      .poisson = 0,
      .curl = Fabric::Curl{.warp = 0, .weft = 0},
      .irregular = Fabric::Irregularity{.stiffness = 0, .curvature = 0, .size = 0.03, .seed = 0},
      .source = "Invented.",
      .lab = nullptr};
  write_fabric("own.toml", fabric);
  expect(is_near(bias_rigidity(read_fabric("own.toml").bending), 8e-6, 1e-9), "bias");
  expect(is_near(bending_length(8e-6, 0.15), 0.01758, 1e-3), "bending length");
  expect(default_prior(0.2).weight == 0.2, "prior");
  try {
    read_fabric("absent.toml");
    expect(false, "an error");
  } catch (const Error& error) {
    expect(std::string(error.what()).starts_with("absent.toml"), "its message");
  }
  return read_fabric("own.toml");
}

void instruments(const Fabric& fabric) {
  const DrapeTest drape = drape_test(fabric, DrapeTestSettings{.rig = rig,
                                                               .drops = 1,
                                                               .face = Face::down,
                                                               .resolution = 0.01,
                                                               .seed = 1,
                                                               .solver = Solver::accurate,
                                                               .progress = progress});
  expect(drape.converged && drape.warnings.empty() && !drape.mesh.triangles.empty() &&
             drape.resolution == 0.01 && is_near(drape.drops[0].coefficient, 0.65, 0.15),
         "drape");
  const CantileverTest strip =
      cantilever_test(fabric, CantileverSettings{.length = 0.02,
                                                 .direction = Direction::weft,
                                                 .resolution = 0.002,
                                                 .solver = Solver::realtime});
  expect(strip.converged && strip.warnings.empty() && strip.resolution == 0.002 &&
             is_near(strip.drop, 0.0036, 0.1) && strip.reach < 0.02,
         "cantilever");
  const KesTest pull = tensile_test(
      fabric,
      TensileSettings{.direction = Direction::warp, .load = 100, .width = 0.2, .length = 0.05});
  expect(pull.converged && pull.warnings.empty() && !pull.curve.empty() &&
             is_near(pull.values.at("EM"), 5, 0.02),
         "tensile");
  expect(shear_test(fabric, Direction::warp).values.at("G") > 0, "shear");
  expect(bend_test(fabric, Direction::bias).values.at("B") > 0, "bend");
}

void photos(const Fabric& fabric) {
  const std::vector<Vec2> square{{.x = -0.1, .y = -0.1}, {0.1, -0.1}, {0.1, 0.1}, {-0.1, 0.1}};
  const Drape drawn = measure(square, rig);
  expect(is_near(drawn.area, 0.04, 1e-9) && std::abs(drawn.centroid.x) < 1e-9 &&
             drawn.radius.size() == 512 && drawn.fold_depths.size() == 4 &&
             drawn.spectrum.size() == 33 && !drawn.face && drawn.scale_error == 0 &&
             drawn.warnings.empty() && is_near(similarity(drawn, drawn), 1, 1e-9),
         "measure");
  const std::vector drapes{measure_photo("drape.png", PhotoSettings{.rig = rig,
                                                                    .scale = 0.001,
                                                                    .scale_error = 0.01,
                                                                    .scale_from = {},
                                                                    .marker_size = {},
                                                                    .disc_height = {},
                                                                    .camera_height = {},
                                                                    .background = {},
                                                                    .mask = "drape.png"})};
  static_assert(CalibrationMethod::genetic != CalibrationMethod::automatic &&
                Face::up != Face::down);
  const Calibration fit = calibrate(drapes, fabric,
                                    CalibrationSettings{.rig = rig,
                                                        .method = CalibrationMethod::automatic,
                                                        .max_simulations = 3,
                                                        .seed = 1,
                                                        .solver = Solver::accurate,
                                                        .surrogate = true,
                                                        .progress = progress});
  const Uncertainty& part = fit.uncertainties.at(0);
  std::printf("%s: %g; anisotropy %d\n", part.remedy.c_str(), part.remedied,
              static_cast<int>(fit.anisotropy_determined));
  expect(fit.fabric.weight == 0.15 && fit.bending_length_low < fit.bending_length_high &&
             fit.used_surrogate && !fit.drops.empty() && fit.similarity > 0.5 &&
             fit.simulations <= 3 && (fit.converged || !fit.warnings.empty()) &&
             !part.name.empty() && part.error >= 0,
         "calibrate");
}

void own_loop(const Fabric& fabric) {
  const Mesh mesh{.positions = {Vec3{.x = 0, .y = 0, .z = 0}, {0.1, 0, 0}, {0, 0, 0.1}},
                  .uvs = {},
                  .triangles = {Triangle{0, 2, 1}}};
  const Mesh floor{.positions = {{-1, -1, -1}, {0, -1, 1}, {1, -1, -1}}, .triangles = {{0, 1, 2}}};
  RealtimeCloth cloth(ClothSetup{
      .mesh = mesh,
      .fabric = fabric,
      .pins = {0},
      .colliders = {Collider{.shape = Sphere{.center = {1, 0, 0}, .radius = 0.1}, .friction = 0.2},
                    {.shape = floor}},
      .self_contact = false,
      .gravity = {0, -9.8, 0},
      .settings = RealtimeSettings{
          .step = 0.001, .hierarchy = true, .full_detail = false, .restitution = 0}});
  cloth.move_pin(0, {0, 0.01, 0});
  cloth.move_collider(0, {0, 0.01, 0});
  cloth.deform_collider(1, floor.positions);
  cloth.set_wind({1, 0, 0});
  cloth.step(0.1);
  const Float3 pin = cloth.positions()[0];
  expect(std::abs(pin.x + pin.z) < 1e-6 && is_near(pin.y, 0.01, 1e-3), "realtime");
}

void scenes() {
  const Simulation result = simulate("scene.toml", "scene.usda",
                                     SimulationSettings{.resume = false,
                                                        .colliders = true,
                                                        .seed = 1,
                                                        .solver = Solver::realtime,
                                                        .progress = progress});
  const Simulation::Chamber& chamber = result.chambers.at(0);
  expect(result.frames == 4 && result.step_seconds > 0 && result.pieces == 6 && result.tears == 0 &&
             chamber.volume.size() == chamber.pressure.size() &&
             (result.converged || !result.warnings.empty()),
         "simulate");
  SceneRun run("scene.toml", Solver::accurate, 1);
  const std::shared_ptr<const SceneRun::Snapshot> start = run.save();
  run.move_pins(0, std::vector{8}, std::vector<Vec3>{{-0.02, 0.302, -0.02}});
  run.move_collider(2, {0, 0, 0.01}, {0, 0.1, 0});
  std::vector<Vec3> played;
  for (const Vec3 point : *run.positions(0)) played.push_back({point.x + 1.3, 0.2, point.z});
  run.deform_collider(4, played);
  expect(run.step() && run.frame() == 1 && run.fps() == 30 && run.cloths()[0] == "patch" &&
             run.colliders()[0] == "floor" && !run.warnings().empty(),
         "step");
  expect(is_near(run.positions(0)->at(8).y, 0.302, 1e-6) && run.triangles(0).size() == 8 &&
             run.contact_forces(0).size() == 9 && run.force_on_collider(0) == Vec3{},
         "state");
  run.restore(*start);
  expect(run.frame() == 0, "restore");
}

void pictures() {
  const ClothSettings cloth{.look = "look.toml",
                            .draft = "twill",
                            .density = 500,
                            .unit = 0.01,
                            .unwrap = false,
                            .frames = "patch.pc2",
                            .fps = 24,
                            .seed = 1};
  const Weave woven =
      weave("patch.obj", "woven.usda",
            WeaveSettings{.cloth = cloth,
                          .region = WeaveSettings::Region{.center = {}, .radius = 0.015},
                          .progress = progress});
  expect(woven.curves > 0 && woven.points > woven.curves && woven.frames == 2 &&
             woven.build_seconds > 0 && woven.files.size() == 1 && woven.warnings.empty(),
         "weave");
  expect(draw_draft("draft.png", cloth).empty(), "draft");
  static_assert(RenderSettings::Detail::automatic != RenderSettings::Detail::surface);
  const Rendering picture = render("woven.usda", "woven.exr",
                                   RenderSettings{.cloth = cloth,
                                                  .size = std::array{16, 12},
                                                  .samples = 2,
                                                  .seconds = {},
                                                  .camera = Vec3{0, 8, 3},
                                                  .target = Vec3{},
                                                  .fov = 0.6,
                                                  .aperture = 0,
                                                  .exposure = 0,
                                                  .environment = "ramp.png",
                                                  .detail = RenderSettings::Detail::threads,
                                                  .frame = 0,
                                                  .turntable = 0,
                                                  .progress = progress,
                                                  .stop = [] { return false; }});
  expect(picture.render_seconds > 0 && is_near(picture.samples, 2, 0.01) && picture.frames == 1 &&
             !picture.denoised && !picture.stopped && picture.files.size() == 1 &&
             picture.warnings.empty(),
         "render");
}

}  // namespace

int main() {
  const Fabric fabric = fabrics();
  instruments(fabric);
  photos(fabric);
  own_loop(fabric);
  scenes();
  pictures();
}
