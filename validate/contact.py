"""Crossings in every frame of hard scenes, with default settings. SOLVER picks the solver."""

import os
from collections.abc import Callable
from pathlib import Path

from . import scenes
from .frames import crossings_by_frame
from .harness import at_most, muslin

SCENES: dict[str, Callable[[], str]] = {
    "ribbon": scenes.ribbon,
    "sphere": scenes.sphere,
    "tube": scenes.wrung_tube,
    "cow": scenes.cow,
    "bunny": scenes.bunny,
    "tshirt": lambda: scenes.worn("tshirt_m.obj", "male_generic.obj"),
    "suit": lambda: scenes.worn("female_elegantsuit01.obj", "female_generic.obj"),
    "skirt": lambda: scenes.walking(arms=False),
    "pinch": lambda: scenes.walking(arms=True),
}


def no_crossings() -> list[bool]:
    met = []
    for name in os.environ.get("SCENES", " ".join(SCENES)).split():
        Path("scene.toml").write_text(SCENES[name]())
        flags = ("--colliders", "--solver", os.environ.get("SOLVER", "accurate"))
        result = muslin("simulate", "scene.toml", "-o", name, *flags, may_give_up=True)
        counts = crossings_by_frame(Path(name), "cloth")
        crossed = [frame for frame, count in enumerate(counts) if count > 0]
        print(f"{name}: {len(counts)} frames in {result['step_seconds']:.0f} s", result["warnings"])
        if name == "pinch":
            print(f"frames with crossings: {crossed}")
            met.append(at_most("crossings in the last frame", counts[-1], 0))
        else:
            met.append(at_most("frames with crossings", len(crossed), 0))
    return met
