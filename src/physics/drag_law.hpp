#pragma once

namespace muslin {

/// Cloth in air is a flat plate. In a flow v, an area A of it with the normal n feels the force
/// A |v| (normal * (v . n) n + skin * v), which gives both drag and lift. Both are in kg/m3.
struct DragLaw {
  constexpr explicit DragLaw(double air_density)
      : normal(plate_drag * air_density / 2), skin(skin_friction * air_density / 2) {}

  static constexpr double plate_drag = 1.2;      ///< Of a square plate across the flow.
  static constexpr double skin_friction = 0.02;  ///< Of both faces.

  double normal;
  double skin;
};

}  // namespace muslin
