"""The mannequin's joints, in its A-pose. It is 1.70 m tall, has Y up, and faces +Z."""

from dataclasses import dataclass

import numpy as np

from validate.frames import Points

ARM = np.array([np.sqrt(0.5), -np.sqrt(0.5), 0])  # The left arm's direction.
SHOULDER = np.array([0.168, 1.372, -0.02])
UPPER_ARM, FOREARM = 0.285, 0.245  # m
HIP, ANKLE = np.array([0.091, 0.885, 0]), np.array([0.14, 0.075, -0.03])
MIRROR = np.array([-1, 1, 1])


@dataclass(frozen=True)
class Joint:
    parent: str | None
    place: Points


def all_joints() -> dict[str, Joint]:
    """Parents come before their children. Every joint's axes are the world's."""
    joints = {
        "hips": Joint(None, np.array([0, 0.95, 0])),
        "spine": Joint("hips", np.array([0, 1.05, -0.005])),
        "chest": Joint("spine", np.array([0, 1.18, -0.015])),
        "neck": Joint("chest", np.array([0, 1.44, -0.025])),
        "head": Joint("neck", np.array([0, 1.52, -0.015])),
    }
    arm = {
        "clavicle": np.array([0.03, 1.39, -0.01]),
        "upper_arm": SHOULDER,
        "forearm": SHOULDER + UPPER_ARM * ARM,
        "hand": SHOULDER + (UPPER_ARM + FOREARM) * ARM,
    }
    leg = {
        "thigh": HIP,
        "shin": (HIP + ANKLE) / 2 + [0, 0, 0.01],
        "foot": ANKLE,
        "toes": np.array([0.148, 0.02, 0.095]),
    }
    for side, mirror in (("left", 1), ("right", MIRROR)):
        for parent, limb in (("chest", arm), ("hips", leg)):
            for name, place in limb.items():
                joints[f"{side}_{name}"] = Joint(parent, place * mirror)
                parent = f"{side}_{name}"
    return joints


JOINTS = all_joints()
