"""The mannequin's shape: lofts and ellipsoids, blended. Fields are about a distance in metres,
and negative inside. Each part is the left one, and the figure is its own mirror image."""

import numpy as np
from scipy.interpolate import PchipInterpolator

from validate.frames import Points

from .skeleton import ANKLE, ARM, FOREARM, HIP, SHOULDER, UPPER_ARM

Table = list[tuple[float, float, float, float]]
X, Y, Z = np.eye(3)

# Cross-sections in millimetres: the place along the axis, half the width, the back and the front.
TRUNK: Table = [
    (775, 10, -20, 0),
    (800, 80, -62, 42),
    (850, 135, -92, 66),
    (910, 164, -104, 86),
    (970, 156, -95, 92),
    (1030, 135, -82, 90),
    (1075, 126, -79, 88),
    (1140, 131, -89, 91),
    (1220, 139, -103, 92),
    (1300, 150, -111, 84),
    (1360, 152, -106, 60),
    (1405, 120, -90, 32),
    (1435, 66, -76, 18),
    (1460, 10, -35, -15),
]
NECK: Table = [
    (1380, 10, -30, -10),
    (1410, 54, -82, 28),
    (1470, 47, -68, 30),
    (1540, 48, -58, 40),
    (1570, 10, -20, 0),
]
HEAD: Table = [
    (1474, 6, 55, 70),
    (1486, 30, 15, 88),
    (1515, 53, -35, 96),
    (1560, 67, -74, 100),
    (1610, 73, -91, 98),
    (1655, 66, -83, 84),
    (1685, 44, -57, 54),
    (1700, 6, -10, 5),
]
LEG: Table = [  # Down from the hip.
    (-90, 10, -10, 10),
    (-40, 58, -62, 58),
    (30, 82, -88, 82),
    (120, 81, -84, 88),
    (230, 71, -68, 80),
    (340, 54, -46, 62),
    (405, 49, -40, 60),
    (460, 48, -50, 48),
    (540, 54, -68, 44),
    (640, 43, -51, 36),
    (750, 28, -31, 29),
    (810, 30, -36, 36),
    (850, 10, -10, 10),
]
ARM_SECTIONS: Table = [  # Out from the shoulder.
    (-40, 8, -8, 8),
    (-15, 34, -42, 42),
    (35, 48, -52, 50),
    (110, 43, -46, 45),
    (200, 38, -41, 41),
    (285, 33, -36, 33),
    (345, 35, -38, 38),
    (440, 25, -29, 29),
    (525, 18, -25, 25),
    (570, 19, -35, 38),
    (620, 18, -39, 42),
    (675, 16, -31, 36),
    (698, 13, -17, 25),
    (710, 7, -3, 12),
]
FOOT: Table = [  # Forward from the ankle; the last two are the sole and the top.
    (-58, 8, 20, 40),
    (-40, 27, 2, 66),
    (0, 31, 0, 92),
    (50, 35, 0, 76),
    (120, 43, 0, 42),
    (165, 35, 1, 29),
    (188, 10, 7, 19),
]


def loft(
    points: Points, along: Points, deep: Points, table: Table, squareness: float = 2
) -> Points:
    """A solid whose sections are superellipses of that exponent, from the origin along an axis."""
    rows = np.array(table) / 1000
    station = points @ along
    within = station.clip(rows[0, 0], rows[-1, 0])
    half_width, back, front = PchipInterpolator(rows[:, 0], rows[:, 1:])(within).T
    across = np.array([points @ np.cross(along, deep), points @ deep - (back + front) / 2])
    radii = np.array([half_width, (front - back) / 2])
    scaled = np.linalg.norm(across / radii, squareness, axis=0)
    radial = (scaled - 1) * np.sqrt(radii.prod(axis=0))
    beyond = np.maximum(rows[0, 0] - station, station - rows[-1, 0])
    result: Points = np.where(
        beyond > 0, np.hypot(beyond, radial.clip(0)), np.maximum(radial, beyond)
    )
    return result


def ellipsoid(points: Points, centre: list[float], radii: list[float]) -> Points:
    result: Points = (np.linalg.norm((points - centre) / radii, axis=1) - 1) * min(radii)
    return result


def capsule(points: Points, start: Points, end: Points, radius: float) -> Points:
    share = ((points - start) @ (end - start) / np.sum((end - start) ** 2)).clip(0, 1)
    result: Points = (
        np.linalg.norm(points - start - share[:, None] * (end - start), axis=1) - radius
    )
    return result


def blend(a: Points, b: Points, width: float) -> Points:
    """Their union, with a fillet where the two fields are within `width` of each other."""
    overlap = np.maximum(1 - np.abs(a - b) / width, 0)
    result: Points = np.minimum(a, b) - width * overlap**3 / 6
    return result


def trunk(points: Points) -> Points:
    solid = loft(points, Y, Z, TRUNK, 2.3)
    # As on a dressmaker's form, the two sides of the bust and the seat meet without a crease.
    bridged = np.column_stack([np.hypot(points[:, 0], 0.04), points[:, 1:]])
    solid = blend(solid, ellipsoid(bridged, [0.076, 1.255, 0.058], [0.062, 0.066, 0.06]), 0.07)
    solid = blend(solid, ellipsoid(bridged, [0.074, 0.89, -0.05], [0.08, 0.09, 0.072]), 0.05)
    solid = blend(solid, capsule(points, np.array([0.04, 1.405, -0.03]), SHOULDER, 0.042), 0.03)
    solid = blend(solid, loft(points, Y, Z, NECK), 0.025)
    return blend(solid, loft(points, Y, Z, HEAD, 2.1), 0.02)


def arm(points: Points) -> Points:
    wrist, palm = (UPPER_ARM + FOREARM) * ARM, np.cross(ARM, Z)
    root, tip = wrist + 0.035 * ARM + 0.022 * Z, wrist + 0.095 * ARM + 0.064 * Z + 0.012 * palm
    thumb = capsule(points - SHOULDER, root, tip, 0.015)
    return blend(loft(points - SHOULDER, ARM, Z, ARM_SECTIONS), thumb, 0.02)


def leg(points: Points) -> Points:
    down = (ANKLE - HIP) / np.linalg.norm(ANKLE - HIP)
    forward = np.array([np.sin(0.06), 0, np.cos(0.06)])  # The toes turn out a little.
    foot = loft(points - ANKLE * [1, 0, 1], forward, Y, FOOT, 2.6)
    return blend(loft(points - HIP, down, Z, LEG), foot, 0.025)


def folded(points: Points) -> Points:
    return np.column_stack([np.abs(points[:, 0]), points[:, 1:]])


def figure(points: Points) -> Points:
    left = folded(points)
    return blend(blend(trunk(left), leg(left), 0.04), arm(left), 0.04)
