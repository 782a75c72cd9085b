"""Loads out.* and frames/ in Blender, and prints the lowest point that each shows in frame 30."""

import addon_utils
import bpy


def report(name: str, part: bpy.types.Object, frame: int) -> None:
    bpy.context.scene.frame_set(frame)
    shown = part.evaluated_get(bpy.context.evaluated_depsgraph_get())
    lowest = min((part.matrix_world @ vertex.co).z for vertex in shown.data.vertices)
    print("lowest", name, lowest)


def start() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = 60


start()
bpy.ops.wm.obj_import(filepath="frames/cloth_0030.obj")
report("obj", bpy.context.selected_objects[0], 0)

for kind in ("PC2", "MDD"):
    start()
    bpy.ops.wm.obj_import(filepath="frames/cloth_0000.obj")
    part = bpy.context.selected_objects[0]
    cache = part.modifiers.new("cache", "MESH_CACHE")
    cache.cache_format = kind
    cache.filepath = f"out.{kind.lower()}"
    report(kind, part, 30)

start()
addon_utils.enable("io_scene_gltf2")
bpy.ops.import_scene.gltf(filepath="out.glb", import_shading="FLAT")
report("glb", bpy.context.selected_objects[0], 30)
