"""Clothes on moving bodies, with default settings. SCENES picks scenes, and SOLVER the solver."""

import os
import tomllib
from collections.abc import Callable
from functools import partial
from itertools import groupby
from pathlib import Path

from scripts.mannequin import clothes
from scripts.mannequin.form import Form

from .frames import read_glb, read_pc2
from .harness import EXAMPLES, at_most, data_folder, muslin
from .judge import MOST_SLIP, Verdict, judge, summary

ATHLETE = clothes.Measures(
    spacing=0.0175,
    half_width=0.2,
    shoulder=(0.2, 1.45, -0.065),
    arm=(1, -0.05, 0),
    sleeve_length=0.19,
    sleeve_radius=0.082,
    neck=(0, 1.565, -0.025),
    neck_radius=0.09,
    underarm=1.33,
    shirt_hem=1.0,
    waist=1.09,
    skirt_hem=0.58,
    flare=0.13,
)


def athlete(clip: str) -> Path:
    """Writes a scene of Mesh2Motion's mannequin in a T-shirt and a skirt, with no pins."""
    body = data_folder() / "bodies/human-base-animations.glb"
    if not Path("shirt.obj").exists():
        form = Form(read_glb(body))
        skirt = clothes.skirt(form, ATHLETE)
        skirt.write(Path("skirt.obj"))
        clothes.shirt(form, ATHLETE, skirt).write(Path("shirt.obj"))
    scene = Path(f"{clip}.toml")
    scene.write_text(f"""format = 1
duration = 2.5
fps = 30
[[cloth]]
name = "shirt"
mesh = "shirt.obj"
fabric = "shirting"
[[cloth]]
name = "skirt"
mesh = "skirt.obj"
fabric = "shirting"
fabrics = {{ waistband = "canvas" }}
[[collider]]
name = "body"
mesh = "{body}"
clip = "{clip}"
ease_in = 0.5
loop = {str(clip.endswith("_Loop")).lower()}
""")
    return scene


SCENES: dict[str, Callable[[], Path]] = {
    "example": lambda: EXAMPLES / "dress.toml",
    "dance": lambda: data_folder() / "dance/scene.toml",
    "outfit": lambda: data_folder() / "outfit/scene.toml",
    "fine-outfit": lambda: data_folder() / "outfit/fine.toml",
    **{clip: partial(athlete, clip) for clip in ("Dance_Loop", "Sprint_Loop", "Roll")},
}


def longest_tangle(verdicts: list[Verdict]) -> int:
    """The most frames in a row in which cloth crosses cloth anywhere."""
    runs = groupby(len(one.cloth) > 0 for one in verdicts)
    return max((len(list(frames)) for is_crossed, frames in runs if is_crossed), default=0)


def study() -> list[bool]:
    met = []
    solver = os.environ.get("SOLVER", "accurate")
    tangles, tangled_seconds = (20, 0.5) if solver == "realtime" else (0, 0)
    for name in os.environ.get("SCENES", " ".join(SCENES)).split():
        scene, output = SCENES[name](), Path(f"{name}.pc2")
        flags = ("--colliders", "--solver", solver)
        result = muslin("simulate", scene, "-o", output, *flags, may_give_up=True)
        verdicts = list(judge(scene, read_pc2(output)))
        seconds = result["step_seconds"] / (len(verdicts) - 1)
        print(f"{name}: {seconds:.2f} s a frame", *result["warnings"], summary(verdicts), sep="\n")
        fps = tomllib.loads(scene.read_text())["fps"]
        met += [
            at_most("crossings within cloth", max(len(one.cloth) for one in verdicts), tangles),
            at_most("seconds that they last", longest_tangle(verdicts) / fps, tangled_seconds),
            at_most("stray crossings with the body", max(len(one.strays) for one in verdicts), 0),
            at_most("crossings that outlast a pinch", max(one.lingering for one in verdicts), 0),
            at_most("slip in metres", max(one.slip for one in verdicts), MOST_SLIP),
        ]
    return met
