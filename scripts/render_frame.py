"""Draws one frame for the manual: blender -b -P render_frame.py -- FOLDER FRAME CLOTH OUT.png"""

import sys
from pathlib import Path

import bpy
from mathutils import Vector

folder, frame, cloth_name, output = sys.argv[sys.argv.index("--") + 1 :]
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
corners = []
for path in sorted(Path(folder).glob(f"*_{int(frame):04}.obj")):
    bpy.ops.wm.obj_import(filepath=str(path))
    is_cloth = path.name.startswith(cloth_name)
    material = bpy.data.materials.new("plain")
    grey = 0.3 if path.name.startswith("table_") else 0.6
    material.diffuse_color = (0.55, 0.13, 0.08, 1) if is_cloth else (grey, grey, grey, 1)
    material.roughness = 0.8
    for part in bpy.context.selected_objects:
        part.data.materials.clear()
        part.data.materials.append(material)
        if max(part.dimensions) < 100:  # Not a plane.
            corners += [part.matrix_world @ Vector(corner) for corner in part.bound_box]
    bpy.ops.object.shade_smooth(use_auto_smooth=True, auto_smooth_angle=3 if is_cloth else 0.7)

low, high = (Vector([pick(axis) for axis in zip(*corners, strict=True)]) for pick in (min, max))
toward_camera = Vector((0.55, -1, 0.45)).normalized()
bpy.ops.object.camera_add(location=(low + high) / 2 + 1.45 * (high - low).length * toward_camera)
scene.camera = bpy.context.object
scene.camera.rotation_euler = toward_camera.to_track_quat("Z", "Y").to_euler()
scene.camera.data.clip_start = 0.01
bpy.ops.object.light_add(type="SUN", rotation=(0.9, -0.5, -0.2))
bpy.context.object.data.energy = 3
bpy.context.object.data.angle = 0.3
scene.world = bpy.data.worlds.new("sky")
scene.world.color = (0.75, 0.78, 0.82)
scene.view_settings.view_transform = "Standard"
scene.render.engine = "CYCLES"
scene.cycles.samples = 24
scene.cycles.max_bounces = 2
scene.cycles.use_denoising = False
scene.render.resolution_x = scene.render.resolution_y = 380
scene.render.filepath = str(Path(output).resolve())
bpy.ops.render.render(write_still=True)
