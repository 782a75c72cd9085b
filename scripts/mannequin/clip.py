"""The clip: from the A-pose the mannequin takes two steps, twirls, and raises a hand."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from validate.frames import Points

from .shape import X, Y, Z
from .skeleton import ARM, JOINTS, MIRROR

SECONDS = 4.0
FPS = 30
ELBOW = np.cross(ARM, Z)

# A joint, an axis, and degrees at times in seconds. Each starts from 0 and holds its last value.
# A joint's turns apply in their order. Axes are for the left side, and mirrored for the right.
# About X, a limb swings back and the trunk leans forward; about Z, a limb is raised sideways.
CHANNELS: list[tuple[str, Points, dict[float, float]]] = [
    ("hips", Z, {0.4: 0, 0.8: 3, 1.3: -3, 1.8: 2, 2.3: 3, 2.9: 2, 3.5: -5}),
    ("hips", Y, {0.4: 0, 0.9: -7, 1.4: 7, 1.75: -18, 2.2: 90, 2.8: 310, 3.3: 372}),
    ("spine", Z, {0.4: 0, 0.8: -3, 1.3: 3, 1.8: -2, 2.9: -2, 3.5: 5}),
    ("spine", Y, {0.4: 0, 0.9: 6, 1.4: -6, 1.7: -12, 2.1: 10, 2.9: 4, 3.5: -4}),
    ("chest", Y, {0.4: 0, 0.9: 6, 1.4: -6, 1.7: -12, 2.1: 10, 2.9: 4, 3.5: -4}),
    ("chest", Z, {2.9: 0, 3.5: 4}),
    ("head", Y, {1.4: 0, 1.75: 25, 2.1: 0, 2.7: 25, 3.5: 10}),
    ("head", Z, {3.0: 0, 3.6: -8}),
    ("left_thigh", X, {0.4: 0, 0.7: -28, 0.9: -20, 1.4: 14, 1.75: -10, 2.1: 0}),
    ("left_thigh", Z, {0.4: 0, 0.9: -3, 1.75: -1, 2.2: -8, 2.9: -7, 3.5: 2}),
    ("left_shin", X, {0.4: 0, 0.62: 48, 0.9: 6, 1.1: 10, 1.4: 12, 1.57: 50, 1.8: 16, 2.1: 2}),
    ("left_foot", X, {0.62: 0, 0.9: 4, 1.1: -3, 1.4: -10, 1.8: -6, 2.2: 16, 2.8: 16, 3.2: -2}),
    ("left_toes", X, {1.2: 0, 1.4: -16, 1.6: 0, 1.9: 0, 2.2: -18, 2.8: -18, 3.2: 0}),
    (
        "right_thigh",
        X,
        {0.4: 0, 0.9: 14, 1.2: -26, 1.4: -20, 1.8: 2, 2.25: -48, 2.7: -48, 3.4: -16},
    ),
    ("right_thigh", Z, {0.4: 0, 0.9: -3, 1.75: 0, 2.25: 10, 2.8: 10, 3.4: 6}),
    ("right_shin", X, {0.4: 0, 0.9: 12, 1.1: 55, 1.4: 6, 1.8: 16, 2.25: 92, 2.7: 92, 3.4: 26}),
    ("right_foot", X, {0.4: 0, 0.9: -10, 1.2: 0, 1.4: 4, 1.8: -14, 2.25: 30, 2.7: 30, 3.4: 8}),
    ("right_toes", X, {0.7: 0, 0.9: -16, 1.1: 0, 3.1: 0, 3.4: -18}),
    ("left_upper_arm", Z, {0.5: -27, 1.4: -27, 1.8: 0, 2.3: 22, 2.8: 20, 3.5: -16}),
    ("left_upper_arm", X, {0.4: 0, 0.9: 16, 1.4: -20, 1.8: -25, 2.3: 0, 3.5: 8}),
    ("left_forearm", ELBOW, {0.5: 16, 0.9: 12, 1.4: 42, 1.8: 60, 2.3: 20, 3.5: 24}),
    ("left_hand", Z, {1.8: 0, 2.4: 14, 3.5: 24}),
    ("right_clavicle", Z, {1.8: 0, 2.4: 6, 3.5: 10}),
    ("right_upper_arm", ARM, {2.4: 0, 3.4: -75}),
    ("right_upper_arm", Z, {0.5: -27, 1.4: -27, 1.8: 5, 2.3: 18, 2.8: 18, 3.5: 22}),
    ("right_upper_arm", X, {0.4: 0, 0.9: -20, 1.4: 16, 1.8: 15, 2.3: 0}),
    ("right_forearm", ELBOW, {0.5: 16, 0.9: 42, 1.4: 12, 2.3: 24, 2.8: 40, 3.5: 98}),
]


@dataclass
class Clip:
    times: Points
    turns: dict[str, Rotation]  # Of each joint against its parent, at each time.
    travel: Points  # Of the hips.


def carried(turns: dict[str, Rotation], joint: str, point: Points) -> Points:
    """Where a point of the A-pose goes with that joint, while the hips keep their place."""
    own = JOINTS[joint]
    moved: Points = own.place + turns[joint].apply(point - own.place)
    return moved if own.parent is None else carried(turns, own.parent, moved)


def travel(turns: dict[str, Rotation]) -> Points:
    """Keeps the lower foot on the floor, and the ball of that foot from sliding."""
    balls, heights = [], []
    for side in ("left", "right"):
        foot, toes = (JOINTS[f"{side}_{name}"].place * [1, 0, 1] for name in ("foot", "toes"))
        balls.append(carried(turns, f"{side}_toes", toes))
        heel = carried(turns, f"{side}_foot", foot - 0.04 * Z)
        heights.append(np.minimum(balls[-1][:, 1], heel[:, 1]))
    # The weight passes smoothly from foot to foot, as they come within a centimetre in height.
    load = np.exp(-np.array(heights) / 0.005)
    load /= load.sum(axis=0)
    slides = np.diff(balls, axis=1, prepend=np.array(balls)[:, :1])
    path: Points = -np.cumsum(np.sum(load[..., None] * slides, axis=0), axis=0)
    path[:, 1] = -np.sum(load * heights, axis=0)
    # A body has inertia, so its path is smoother than that of a foot.
    smooth: Points = gaussian_filter1d(path, 0.05 * FPS, axis=0, mode="nearest")
    smooth -= smooth[0].copy()
    return smooth


def twirl() -> Clip:
    times = np.arange(round(SECONDS * FPS) + 1) / FPS
    turns = {name: Rotation.identity(len(times)) for name in JOINTS}
    for joint, axis, keys in CHANNELS:
        values = list(keys.values())
        # The repeated values at both ends make the joint start and stop gently.
        curve = PchipInterpolator([-1, 0, *keys, SECONDS], [0, 0, *values, values[-1]])
        about = -MIRROR * axis if joint.startswith("right") else axis
        turns[joint] = (
            Rotation.from_rotvec(np.radians(curve(times))[:, None] * about) * turns[joint]
        )
    return Clip(times, turns, travel(turns))
