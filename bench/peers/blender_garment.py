"""A garment on a moving body in Blender, with its default material.

blender -b -t 1 -P blender_garment.py -- SHOT.npz QUALITY COLLISION_QUALITY OUTPUT
"""

import sys
import time
from pathlib import Path

import bpy
import numpy as np
from numpy.typing import NDArray

source, quality, collision_quality, output = sys.argv[sys.argv.index("--") + 1 :]
shot = dict(np.load(source))
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.fps = int(shot["fps"])
scene.frame_end = len(shot["body"])
scene.gravity = (0, -9.81, 0)


def add_mesh(points: NDArray[np.float32], triangles: NDArray[np.int64]) -> "bpy.types.Object":
    mesh = bpy.data.meshes.new("mesh")
    mesh.from_pydata(points.tolist(), [], triangles.tolist())
    added = bpy.data.objects.new("object", mesh)
    scene.collection.objects.link(added)
    return added


body = add_mesh(shot["body"][0], shot["body_triangles"])
cache = body.modifiers.new("cache", "MESH_CACHE")
cache.cache_format = "PC2"
cache.filepath = str(shot["body_cache"])
cache.frame_start = 1
body.modifiers.new("collision", "COLLISION")
body.collision.thickness_outer = 0.001

garment = add_mesh(shot["cloth"], shot["cloth_triangles"])
cloth = garment.modifiers.new("cloth", "CLOTH")
cloth.settings.quality = int(quality)
cloth.collision_settings.collision_quality = int(collision_quality)
cloth.collision_settings.use_self_collision = True
cloth.collision_settings.distance_min = 0.002
cloth.collision_settings.self_distance_min = 0.001

spent = 0.0
points = np.empty(shot["cloth"].shape, "<f4")
with Path(output).open("wb") as frames:
    for frame in range(1, scene.frame_end + 1):
        start = time.process_time()
        scene.frame_set(frame)
        spent += time.process_time() - start if frame > 1 else 0
        moved = garment.evaluated_get(bpy.context.evaluated_depsgraph_get())
        moved.data.vertices.foreach_get("co", points.ravel())
        frames.write(points.tobytes())
print("step_seconds", spent)
