"""A Gymnasium environment in which a hand folds a towel, and many of them side by side.

Run it to see a scripted policy fold four towels.
"""

from typing import Any

import gymnasium
import muslin
import numpy as np
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

Array = NDArray[Any]

SIDE = 16  # Vertices.
SCENE = {
    "solver": "realtime",
    "cloth": [
        {
            "fabric": "thick-cotton",
            "rectangle": {"size": [0.3, 0.3], "resolution": 0.02, "center": [0, 0.0011, 0]},
        }
    ],
    "collider": [{"name": "table", "plane": {}, "friction": 0.6}],
}
GRID = np.arange(SIDE * SIDE).reshape(SIDE, SIDE)
CORNERS = GRID[[0, 0, -1, -1], [0, -1, 0, -1]]
FRAMES = 3  # In one action.
STRIDE = 0.02  # The farthest that the hand goes along an axis in one action, m.
REACH = 0.015  # Of its grasp, m.
LOWEST = 0.004  # It stays this far above the table, m.
ACTIONS = 70  # In an episode.


class FoldTowel(gymnasium.Env[Array, Array]):
    """The towel is to be folded along the diagonal between its second and third corners.

    An action is the hand's move along x, y and z, and whether it grasps, which it does above 0.
    An observation is the hand's place, whether it holds cloth, and the four corners' places.
    The reward is the share of the way to the folded towel that an action has made.
    """

    def __init__(self) -> None:
        self.action_space = Box(-1, 1, (4,))
        self.observation_space = Box(-2, 2, (16,))
        self.towel = muslin.Simulation(SCENE)
        self._flat = self.towel.save()
        self._first_distance = self._distance()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self.towel.restore(self._flat)
        self.towel.teleport(rotate=[0, self.np_random.uniform(-np.pi, np.pi), 0])
        self._hand = np.array([0, 0.05, 0])
        self._held: list[int] = []
        self._offset = np.zeros(3)
        self._folded = 0.0
        return self._observation(), {}

    def step(self, action: Array) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        for _ in range(FRAMES):
            self.act(action)
            self.towel.step()
        return self.outcome()

    def act(self, action: Array) -> None:
        """For one frame."""
        if action[3] <= 0:
            self.towel.release(self._held)
            self._held = []
        elif not self._held:
            offsets = self.towel.positions() - self._hand
            nearest = int(np.argmin(np.linalg.norm(offsets, axis=1)))
            if np.linalg.norm(offsets[nearest]) < REACH:
                self._held, self._offset = [nearest], offsets[nearest]
                self.towel.attach(self._held, stiffness=200)
        self._hand = self._hand + STRIDE / FRAMES * np.clip(action[:3], -1, 1)
        self._hand[1] = max(self._hand[1], LOWEST)
        if self._held:
            self.towel.move_pins(self._held, [self._hand + self._offset])

    def outcome(self) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        earlier, self._folded = self._folded, 1 - self._distance() / self._first_distance
        is_over = self.towel.frame >= FRAMES * ACTIONS
        return self._observation(), self._folded - earlier, False, is_over, {}

    def _distance(self) -> float:
        """The mean, from each vertex to the one that it is to lie on."""
        positions = self.towel.positions()
        return float(np.linalg.norm(positions[GRID] - positions[GRID[::-1, ::-1].T], axis=2).mean())

    def _observation(self) -> Array:
        corners = self.towel.positions()[CORNERS].ravel()
        return np.concatenate([self._hand, [len(self._held)], corners], dtype=np.float32)


class FoldTowels(VectorEnv[Array, Array, Array]):
    """Copies that step on every core, in one process. Their episodes end together."""

    def __init__(self, copies: int) -> None:
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.envs = [FoldTowel() for _ in range(copies)]
        self.num_envs = copies
        self.single_action_space = self.envs[0].action_space
        self.single_observation_space = self.envs[0].observation_space
        self.action_space = batch_space(self.single_action_space, copies)
        self.observation_space = batch_space(self.single_observation_space, copies)
        self._is_over = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        self._is_over = False
        seeds = [None if seed is None else seed + i for i in range(self.num_envs)]
        return np.array(
            [env.reset(seed=own)[0] for env, own in zip(self.envs, seeds, strict=True)]
        ), {}

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        if self._is_over:
            never = np.zeros(self.num_envs, bool)
            return self.reset()[0], np.zeros(self.num_envs), never, never, {}
        for _ in range(FRAMES):
            for env, action in zip(self.envs, actions, strict=True):
                env.act(action)
            muslin.step_all([env.towel for env in self.envs])
        seen, rewards, ended, cut_off, _ = zip(*(env.outcome() for env in self.envs), strict=True)
        self._is_over = cut_off[0]
        return np.array(seen), np.array(rewards), np.array(ended), np.array(cut_off), {}


def scripted(seen: Array) -> Array:
    """Takes the first corner over to the last, and lets it go there."""
    hand, holds, first, last = seen[:3], seen[3] > 0, seen[4:7], seen[13:]
    left = np.linalg.norm((last - first)[::2])
    if left < 0.01:
        return np.array([0, 0, 0, -1])
    way = last - first + [0, 0.01 + min(left, 0.42 - left) / 2, 0] if holds else first - hand
    if holds:
        way[::2] *= min(1, 0.03 / left)
    grasps = holds or np.linalg.norm(way) < REACH / 2
    return np.array([*way / max(1.5 * np.abs(way).max(), STRIDE), 1 if grasps else -1])


def main() -> None:
    towels = FoldTowels(4)
    seen, _ = towels.reset(seed=0)
    returns = np.zeros(towels.num_envs)
    for _ in range(ACTIONS):
        seen, rewards, *_ = towels.step(np.array([scripted(own) for own in seen]))
        returns += rewards
    print("Folded:", *(f"{own:.0%}" for own in returns))


if __name__ == "__main__":
    main()
