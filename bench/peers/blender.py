"""The benchmark scenes in Blender, each at the cheapest setting known to pass.

blender -b -t THREADS -P blender.py -- hang|sphere SIDE OUTPUT
"""

import sys
import time
from pathlib import Path

import bpy
import numpy as np

GAP = 0.003  # m
name, side_text, output = sys.argv[sys.argv.index("--") + 1 :]
side = int(side_text)

bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.fps = 60
scene.frame_end = 121


def make_collider() -> None:
    bpy.ops.object.modifier_add(type="COLLISION")
    bpy.context.object.collision.thickness_outer = GAP
    bpy.context.object.collision.cloth_friction = 50  # A percentage.


if name == "sphere":
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.25, location=(0, 0, 0.25))
    make_collider()
    bpy.ops.mesh.primitive_plane_add(size=4)
    make_collider()
cells = side - 1
bpy.ops.mesh.primitive_grid_add(
    x_subdivisions=cells, y_subdivisions=cells, size=1, location=(0, 0, 0.55)
)
sheet = bpy.context.object
cloth = sheet.modifiers.new("cloth", "CLOTH")
settings, collisions = cloth.settings, cloth.collision_settings
if name == "sphere":
    settings.quality = 15
    collisions.collision_quality = 5
    collisions.use_self_collision = True
    collisions.distance_min = collisions.self_distance_min = GAP
else:
    sheet.vertex_groups.new(name="pins").add(list(range(side)), 1, "REPLACE")
    settings.vertex_group_mass = "pins"
    settings.quality = 1
    settings.time_scale = 0.527  # Makes it fall at g.
    settings.air_damping = 0
    collisions.use_collision = False
    lightening = 0.2 / side**2 / settings.mass
    settings.mass *= lightening
    for kind in ("tension", "compression", "shear", "bending"):
        for key in (f"{kind}_stiffness", f"{kind}_damping"):
            setattr(settings, key, lightening * getattr(settings, key))

spent = 0.0
points = np.empty((side * side, 3), "<f4")
with Path(output).open("wb") as frames:
    for frame in range(1, 122):
        start = time.monotonic()
        scene.frame_set(frame)
        spent += time.monotonic() - start if frame > 1 else 0
        moved = sheet.evaluated_get(bpy.context.evaluated_depsgraph_get())
        moved.data.vertices.foreach_get("co", points.ravel())
        frames.write(points.tobytes())
print("step_seconds", spent)
