"""Which joints move each vertex of the mannequin, and how much."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from validate.frames import Indices, Points, Surface, edges_of

from . import shape
from .meshing import neighbours_mean
from .skeleton import ARM, JOINTS, SHOULDER

INFLUENCES = 4  # As many as one set of glTF's attributes holds.
SPREAD = 10  # Of the diffusion. A weight falls by e in half its root, in edges: here about 2 cm.


def owners(points: Points) -> Indices:
    """For each point, the joint that it would follow if the figure were made of rigid pieces."""
    left = shape.folded(points)
    numbers = {name: number for number, name in enumerate(JOINTS)}

    def along(direction: Points, *names: str) -> Indices:
        starts = [JOINTS[name].place @ direction for name in names[1:]]
        result: Indices = np.array([numbers[name] for name in names])[
            np.digitize(left @ direction, starts)
        ]
        return result

    trunk = along(shape.Y, "hips", "spine", "chest", "neck", "head")
    trunk[(trunk == numbers["neck"]) & (left[:, 2] > 0.04)] = numbers["head"]  # The chin.
    trunk[(trunk == numbers["chest"]) & (np.linalg.norm(left - SHOULDER, axis=1) < 0.09)] = numbers[
        "left_clavicle"
    ]
    arm = along(ARM, "left_clavicle", "left_upper_arm", "left_forearm", "left_hand")
    leg = along(-shape.Y, "hips", "left_thigh", "left_shin", "left_foot")
    leg[(leg == numbers["left_foot"]) & (left[:, 2] > JOINTS["left_toes"].place[2])] = numbers[
        "left_toes"
    ]
    nearest = np.argmin([shape.trunk(left), shape.arm(left), shape.leg(left)], axis=0)
    chosen = np.choose(nearest, [trunk, arm, leg])
    opposite = np.array([numbers[name.replace("left", "right")] for name in JOINTS])
    joints: Indices = np.where(points[:, 0] < 0, opposite[chosen], chosen)
    return joints


def skin_weights(body: Surface) -> tuple[Indices, Points]:
    """Each vertex's joints and their weights. The rigid pieces' borders are blurred by diffusion
    along the skin, so that an arm takes no hold of the ribs beside it."""
    identity = sparse.eye_array(len(body.points))
    laplacian = identity - neighbours_mean(edges_of(body.triangles))
    diffusion = splu(sparse.csc_array(identity + SPREAD / 2 * laplacian))
    weights = diffusion.solve(diffusion.solve(np.eye(len(JOINTS))[owners(body.points)]))
    joints = np.argsort(-weights, axis=1)[:, : INFLUENCES + 1]
    ranked = np.take_along_axis(weights, joints, axis=1)
    kept = ranked[:, :-1] - ranked[:, -1:]  # So a joint's weight is zero where it drops out.
    return joints[:, :-1], kept / kept.sum(axis=1, keepdims=True)
