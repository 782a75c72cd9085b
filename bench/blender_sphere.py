"""The sphere scene in Blender, at the cheapest setting known to leave no crossings.

blender -b -t THREADS -P blender_sphere.py
"""

import time

import bpy

bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.fps = 60
scene.frame_end = 121

GAP = 0.003  # m


def make_collider() -> None:
    bpy.ops.object.modifier_add(type="COLLISION")
    bpy.context.object.collision.thickness_outer = GAP
    bpy.context.object.collision.cloth_friction = 50  # A percentage.


bpy.ops.mesh.primitive_uv_sphere_add(radius=0.25, location=(0, 0, 0.25))
make_collider()
bpy.ops.mesh.primitive_plane_add(size=4)
make_collider()
bpy.ops.mesh.primitive_grid_add(x_subdivisions=63, y_subdivisions=63, size=1, location=(0, 0, 0.55))
cloth = bpy.context.object.modifiers.new("cloth", "CLOTH")
cloth.settings.quality = 15
cloth.collision_settings.collision_quality = 5
cloth.collision_settings.use_self_collision = True
cloth.collision_settings.distance_min = cloth.collision_settings.self_distance_min = GAP

scene.frame_set(1)
start = time.monotonic()
for frame in range(2, 122):
    scene.frame_set(frame)
print("step_seconds", time.monotonic() - start)
