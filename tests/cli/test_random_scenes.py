"""A few of the random scenes of `make validate`, chosen for what they reach."""

import pytest

from validate.soak import run_scene

SEEDS = {
    "a sheet wraps a fast ball": 8,
    "a fast ball hits a pillow": 170,
    "a tear runs through a fold": 36,
    "a spinning cube winds up a pinned sheet": 448,
    "a thin rod snags a pinned tube": 910,
    "a jaw wedges rods in a hammock": 10006,
    "needles spin on denim": 10157,
}


@pytest.mark.parametrize("seed", SEEDS.values(), ids=SEEDS)
def test_nothing_crosses(tmp_path, seed):
    assert run_scene(seed, tmp_path / "scene").fault == ""
