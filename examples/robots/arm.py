"""An arm in MuJoCo folds a Muslin towel corner to corner, then lifts it and weighs it.

In each frame MuJoCo moves the hand, the towel follows it, and its pull goes back to the hand.
"""

from pathlib import Path

import mujoco
import muslin
import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]

FPS = 100
SIZE = 0.24  # m
FABRIC = muslin.Fabric("thick-cotton")
UP = np.array([0.0, 0, 1])
SCENE = {
    "solver": "realtime",
    "fps": FPS,
    "gravity": -9.81 * UP,
    "cloth": [
        {
            "fabric": FABRIC,
            "rectangle": {
                "size": [SIZE, SIZE],
                "resolution": 0.015,
                "normal": UP,
                "center": 0.0011 * UP,
            },
        }
    ],
    "collider": [{"name": "table", "plane": {"normal": UP}, "friction": 0.6}],
}


class Robot:
    def __init__(self, towel: muslin.Simulation) -> None:
        self.model = mujoco.MjModel.from_xml_path(str(Path(__file__).with_name("arm.xml")))
        self.data = mujoco.MjData(self.model)
        self.hand = self.data.body("hand")
        self.towel = towel
        self.held: list[int] = []
        self.offsets = np.empty((0, 3))
        self.data.qpos = self.data.ctrl = self.angles_for(0.1 * UP)
        mujoco.mj_forward(self.model, self.data)

    def angles_for(self, place: Vector) -> list[float]:
        """Of the joints, with the elbow up. Both links are as long."""
        x, y, z = place - self.model.body("base").pos
        bend = np.arccos(np.linalg.norm([x, y, z]) / (2 * self.model.body("hand").pos[0]))
        return [np.arctan2(y, x), np.arctan2(z, np.hypot(x, y)) + bend, -2 * bend]

    def grasp(self, vertices: list[int]) -> None:
        self.held = vertices
        self.offsets = self.towel.positions()[vertices] - self.hand.xpos
        self.towel.attach(vertices)

    def release(self) -> None:
        self.towel.release(self.held)
        self.held, self.offsets = [], np.empty((0, 3))

    def step(self) -> None:
        mujoco.mj_step(self.model, self.data, round(1 / FPS / self.model.opt.timestep))
        self.towel.move_pins(self.held, self.hand.xpos + self.offsets)
        self.towel.step()
        self.hand.xfrc_applied[:3] = self.towel.pin_forces().sum(axis=0)

    def go(self, place: Vector, seconds: float, arch: float = 0) -> None:
        """Starts and stops smoothly, and rises by `arch` on the way."""
        start = self.hand.xpos.copy()
        for turn in np.pi * (1 - np.cos(np.linspace(0, np.pi, round(seconds * FPS)))) / 2:
            way = (1 - np.cos(turn)) / 2 * (place - start) + arch * np.sin(turn) * UP
            self.data.ctrl = self.angles_for(start + way)
            self.step()

    def load(self, seconds: float) -> float:
        """The mean that the wrist's sensor bears in that time, N."""
        loads = []
        for _ in range(round(seconds * FPS)):
            self.step()
            loads.append(UP @ self.data.site("wrist").xmat.reshape(3, 3) @ self.data.sensordata)
        return float(np.mean(loads))


def main() -> None:
    towel = muslin.Simulation(SCENE)
    robot = Robot(towel)
    tare = robot.load(0.2)

    robot.go(towel.positions()[0], 0.6)
    robot.grasp([0])
    robot.go(towel.positions()[-1] + 0.006 * UP, 2, arch=0.1)
    robot.release()
    robot.load(0.3)
    first, last = towel.positions()[[0, -1]]
    print(f"The corners lie {1000 * np.linalg.norm(first - last):.1f} mm apart.")

    middle = len(towel.positions()) // 2
    robot.go(towel.positions()[middle], 1, arch=0.05)
    robot.grasp([middle])
    robot.go(0.25 * UP, 2)
    robot.load(1)
    weight = 9.81 * FABRIC.weight * SIZE**2
    print(f"The wrist feels {robot.load(1) - tare:.4f} N of a towel that weighs {weight:.4f} N.")


if __name__ == "__main__":
    main()
