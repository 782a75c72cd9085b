"""The examples for robots."""

import re

import pytest
from gymnasium.utils.env_checker import check_env

from examples.robots import arm, fold_env


def numbers_in(text):
    return [float(number) for number in re.findall(r"\d+\.?\d*", text)]


def test_an_arm_in_mujoco_folds_a_towel_and_feels_its_weight(capsys):
    arm.main()
    apart, felt, weight = numbers_in(capsys.readouterr().out)
    assert apart < 20
    assert felt == pytest.approx(weight, rel=0.02)


def test_the_environment_keeps_gymnasiums_rules():
    check_env(fold_env.FoldTowel(), skip_render_check=True)


def test_a_scripted_policy_folds_towels_side_by_side(capsys):
    fold_env.main()
    shares = numbers_in(capsys.readouterr().out)
    assert len(shares) == 4
    assert min(shares) > 80
