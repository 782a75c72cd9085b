#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "geometry/shapes.hpp"
#include "physics/contact.hpp"
#include "physics/cords.hpp"
#include "physics/drag.hpp"
#include "physics/elasticity.hpp"
#include "physics/inertia.hpp"
#include "physics/leashes.hpp"
#include "physics/pressure.hpp"
#include "physics/rigid_motion.hpp"
#include "physics/soft_pins.hpp"
#include "physics/solid_contact.hpp"
#include "physics/weight.hpp"
#include "physics/yielding.hpp"
#include "support/helpers.hpp"

namespace muslin {
namespace {

/// A ball of cloth with gas in it and mixed windings, in a pose and a motion that are not its own.
class Terms : public testing::Test {
 protected:
  Terms() {
    Chamber chamber{.gas = {.density = 0.2}};
    for (Triangle& triangle : model.mesh.triangles) {
      chamber.triangles.push_back(count(chamber.triangles));
      chamber.inward.push_back(chamber.inward.size() % 3 == 0);
      if (chamber.inward.back()) std::swap(triangle[0], triangle[1]);
    }
    model = Model(model.mesh, test_fabric(0.02));
    chamber.enclose(model.mesh.triangles);
    model.chambers = {chamber};
    start.pose = pose_of(model.mesh);
    step = {.still = start.pose.positions, .reach = 0.01};
    for (int vertex = 0; vertex < model.vertices(); ++vertex) {
      start.velocities.push_back({random.normal(), random.normal(), random.normal()});
    }
    step.coasting = start.velocities;
    pose = moved(start.pose, any_change(), 1e-3);
  }

  std::vector<double> any_change() {
    std::vector<double> change(vertex_size * std::max(model.masses.size(), pose.positions.size()));
    for (double& value : change) value = random.normal();
    return change;
  }

  /// Against central differences with steps of that size. A dead load has no curvature.
  void expect_true_derivatives(Term& term, double size, bool is_curved = true) {
    Derivatives derivatives;
    derivatives.reset(model.mesh, pose);
    term.differentiate(pose, 0, derivatives);
    EXPECT_NEAR(derivatives.energy, term.energy(pose), 1e-12 * std::abs(derivatives.energy));
    const std::vector<double> change = scaled(size, any_change());
    const double ahead = term.energy(moved(pose, change, 1));
    const double behind = term.energy(moved(pose, change, -1));
    EXPECT_NEAR(dot(derivatives.gradient, change) / ((ahead - behind) / 2), 1, 1e-4);
    const double curvature = curvature_along(model.mesh, derivatives.hessian, change);
    if (is_curved) {
      EXPECT_NEAR(curvature / (ahead + behind - 2 * term.energy(pose)), 1, 1e-4);
    } else {
      EXPECT_EQ(curvature, 0);
    }
  }

  void expect_true_gradient(Term& term, double size) {
    Derivatives derivatives;
    derivatives.reset(model.mesh, pose);
    term.differentiate(pose, 0, derivatives);
    const std::vector<double> change = scaled(size, any_change());
    EXPECT_NEAR((term.energy(moved(pose, change, 1)) - term.energy(moved(pose, change, -1))) / 2 /
                    dot(derivatives.gradient, change),
                1, 1e-6);
  }

  Random random{1};
  Model model{weld(sphere_sheet({1, 2, 3}, 0.1, 0.06)).mesh, test_fabric(0.02)};
  State start;
  ImplicitStep step;
  Pose pose;
};

TEST_F(Terms, CordsMatchFiniteDifferences) {
  const Cord fibre{{0, 4, 9, -1}, {-0.7, 1, -0.3}, 0.01, 50, 0.01};
  CordTerm term(std::array{fibre, cord_between(2, 7, 0.01, 80), cord_between(1, 3, 5, 80)}, 0.5, 1);
  expect_true_derivatives(term, 1e-5);
}

TEST_F(Terms, ElasticityMatchesFiniteDifferences) {
  const Shell shell(model);
  ElasticTerm term(shell, shell.strains(pose));
  expect_true_derivatives(term, 1e-6);
}

TEST_F(Terms, WeightMatchesFiniteDifferences) {
  WeightTerm term(model, start.pose.positions, 1.2);
  expect_true_derivatives(term, 1e-4, false);
}

TEST_F(Terms, InertiaMatchesFiniteDifferences) {
  InertiaTerm term(model.masses, step);
  expect_true_derivatives(term, 1e-4);
}

TEST_F(Terms, DragMatchesFiniteDifferences) {
  DragTerm term(model, start, step, {.wind = {3, 0, 1}, .gusts = 0.3}, 0.5);
  expect_true_derivatives(term, 1e-4);
}

TEST_F(Terms, SoftPinsMatchFiniteDifferences) {
  SoftPinTerm term(std::array{Hold{3, {1, 2, 3}, 50}, Hold{4, {}}, Hold{7, {1, 2.1, 3}, 5}});
  expect_true_derivatives(term, 1e-4);
}

TEST_F(Terms, LeashesMatchFiniteDifferences) {
  const Vec3 normal{0, 0.6, 0.8};
  const std::array leashes{Leash{2, pose.positions[2] + Vec3{0.03, 0, 0.01}, normal, 0.01},
                           Leash{5, pose.positions[5] + 0.02 * normal, normal, INFINITY, 0.01},
                           Leash{7, pose.positions[7], normal, 0.01, 0.01}};
  LeashTerm term(leashes, model.masses);
  expect_true_derivatives(term, 1e-6);
}

TEST_F(Terms, YieldingMatchesFiniteDifferencesWithinAndBeyondTheAllowance) {
  for (const double allowance : {0.1, 0.001}) {
    YieldingTerm term(model.vertices() - 1);
    term.springs.push_back({.target = pose.positions.back() + Vec3{0.002, -0.003, 0.001},
                            .way_out = {0, 0.6, 0.8},
                            .area = 1e-4,
                            .allowance = allowance,
                            .stride = 0.002});
    expect_true_derivatives(term, 1e-6);
  }
}

TEST_F(Terms, PressureMatchesFiniteDifferences) {
  for (const double stiffness : {0.0, 1e5}) {
    const Chamber& chamber = model.chambers[0];
    PressureTerm term(model.mesh, chamber,
                      {chamber.enclosure.volume(start.pose.positions), 300, stiffness});
    // One iteration that goes nowhere makes it assume its true pressure.
    Derivatives first;
    first.reset(model.mesh, pose);
    term.differentiate(pose, 0, first);
    const std::vector<double> none(first.gradient.size());
    term.follow(pose, {none, 1, none, 1});
    expect_true_derivatives(term, 1e-5);
  }
}

TEST_F(Terms, ContactMatchesFiniteDifferencesStuckOrSliding) {
  std::array contacts{Contact{.pair = {{0, 1, 2, 3}, 1},
                              .weights = {1, -0.2, -0.3, -0.5},
                              .normal = {0, 1, 0},
                              .range = 1e-3,
                              .stiffness = 20,
                              .friction = 0.5,
                              .force = 0.01}};
  std::fill_n(start.pose.positions.begin(), 4, Vec3{});
  pose = start.pose;
  ContactTerm term(start.pose.positions, {});
  term.set_contacts(contacts, 1);
  pose.positions[0] = {2e-5, 5e-4, -2e-5};
  expect_true_derivatives(term, 1e-7);

  // In a slide, the Hessian keeps some stiffness on purpose, so only the gradient is exact.
  pose.positions[0] = {1e-3, 5e-4, -1e-3};
  expect_true_gradient(term, 1e-9);
}

/// Adds a floor, and a brick that has sunk into it and is turning.
class RigidTerms : public Terms {
 protected:
  RigidTerms() {
    model.surfaces.add(model.mesh, ContactMaterial{.gap = 1e-3});
    for (const Box& box : {Box{{0, -0.5, 0}, {1, 1, 1}}, Box{{0, 0.05, 0}, {0.2, 0.1, 0.1}}}) {
      model.surfaces.add(weld(box_solid(box.center, box.size)).mesh, ContactMaterial{},
                         {.shape = {box}});
    }
    const Mat3 inertia{{Vec3{2e-3, 1e-4, 0}, Vec3{1e-4, 4e-3, 0}, Vec3{0, 0, 5e-3}}};
    model.rigids = {
        {.collider = 1, .mass = 1, .inertia = inertia, .centre = {0, 0.05, 0}, .radius = 0.12}};
    pose.positions.push_back({1e-3, -1e-3, 0});
    pose.positions.push_back({0, 0.02, 0});
  }

  [[nodiscard]] std::span<const Vec3> collider_points() const {
    return std::span(model.surfaces.mesh.positions).subspan(model.vertices());
  }

  std::array<RigidState, 1> states{{{.velocity = {1, 0, 0}, .spin = {1, 2, 3}}}};
};

TEST_F(RigidTerms, MotionMatchesFiniteDifferences) {
  const RigidUnknowns unknowns(model, model.surfaces, states);
  RigidMotionTerm term(unknowns,
                       {.still = {Vec3{}}, .coasting = {states[0].velocity}, .reach = 0.01},
                       {0, -9.81, 0}, 0.015);
  expect_true_derivatives(term, 1e-5);
}

TEST_F(RigidTerms, ContactBetweenSolidsMatchesFiniteDifferences) {
  const RigidUnknowns unknowns(model, model.surfaces, states);
  SolidSearch search(model.surfaces, model.rigids);
  SolidContactTerm term(
      unknowns, search,
      {.colliders = {collider_points(), collider_points()}, .rigids = {states}, .duration = 0.015},
      {});
  expect_true_derivatives(term, 1e-6);
}

TEST_F(RigidTerms, ContactWithClothHasTheTrueGradient) {
  const RigidUnknowns unknowns(model, model.surfaces, states);
  const auto [a, b, c] = model.surfaces.collider_triangles(1)[0];
  std::array contacts{Contact{.pair = {{0, a, b, c}, 1},
                              .weights = {1, -0.2, -0.3, -0.5},
                              .normal = {0, -0.6, -0.8},
                              .range = 1e-3,
                              .stiffness = 20}};
  ContactTerm term(model.surfaces.mesh.positions, collider_points());
  term.add_rigids(unknowns, 0.015);
  term.set_contacts(contacts, 0);
  expect_true_gradient(term, 1e-7);
}

}  // namespace
}  // namespace muslin
