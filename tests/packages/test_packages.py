"""Each package is installed outside the checkout, and calibrates as the built program does."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from validate import harness

ROOT = harness.ROOT
# The developer's, so that the compiler's cache serves.
SAME_COMPILER = {"CXX": "c++", **os.environ}
SAME_FLAGS = ["--config-settings=cmake.define.CMAKE_COMPILE_WARNING_AS_ERROR=ON"]

SCRIPT = """
import muslin, sys
assert muslin.__file__.startswith(sys.prefix)
result = muslin.calibrate(sys.argv[2:], scale=sys.argv[1], weight="150gsm", max_simulations=2)
print(result.bending_length.mean)
"""

PROJECT = """
cmake_minimum_required(VERSION 3.25)
project(user CXX)
find_package(muslin 0.1 REQUIRED)
add_executable(user main.cpp)
target_link_libraries(user muslin::muslin)
"""

PROGRAM = """
#include <cstdio>
#include <muslin/calibrate.hpp>
#include <muslin/files.hpp>

int main(int count, char** words) {
  std::vector<muslin::Drape> photos;
  for (int i = 2; i < count; ++i) {
    photos.push_back(muslin::measure_photo(words[i], {.scale = std::stod(words[1])}));
  }
  const auto prior = muslin::default_prior(0.15);
  const auto result = muslin::calibrate(photos, prior, {.max_simulations = 2});
  const auto [warp, weft, bias] = result.fabric.bending;
  std::printf("%.17g", muslin::bending_length(__builtin_sqrt(warp * weft), 0.15));
}
"""


def run(*words, cwd=None):
    result = subprocess.run(
        list(map(str, words)), cwd=cwd, env=SAME_COMPILER, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def photos():
    """A scale, and then real photos if there are any."""
    if "MUSLIN_TEST_DATA" in os.environ:
        return [1.3964e-3, *(path.resolve() for path in harness.REAL_FABRICS[3].photos()[:4])]
    return [5e-4, *sorted(harness.EXAMPLES.glob("synthetic-photos/*.png"))]


def length_by(program, photos, folder):
    options = ("--scale", photos[0], "--weight", "150gsm", "--max-simulations", 2, "--json")
    printed = run(program, "calibrate", *photos[1:], *options, "-o", "f.toml", cwd=folder)
    return json.loads(printed)["bending_length"]["mean"]


@pytest.fixture(scope="module")
def expected(photos, tmp_path_factory):
    return length_by(harness.PROGRAM, photos, tmp_path_factory.mktemp("built"))


def check_installed(folder, photos, expected, *source):
    run(sys.executable, "-m", "venv", folder / "venv")
    run(folder / "venv/bin/pip", "install", "--quiet", *source)
    assert float(run(folder / "venv/bin/python", "-c", SCRIPT, *photos, cwd=folder)) == expected
    assert length_by(folder / "venv/bin/muslin", photos, folder) == expected
    cases = ROOT / "tests/cases"
    run(folder / "venv/bin/muslin", "measure", cases / "heic-ios18/photo.heic", "--scale=1mm/px")
    assert "curves" in run(
        folder / "venv/bin/muslin", "weave", cases / "gltf-plus/body.gltf", "-o", folder / "a.hair"
    )
    assert "denim" in run(folder / "venv/bin/muslin", "fabric", "list")
    return next(folder.glob("venv/lib/*/site-packages/muslin"))


def test_the_wheel_carries_its_libraries(tmp_path, photos, expected):
    run(ROOT / "scripts/make-wheel", tmp_path, *SAME_FLAGS)
    package = check_installed(tmp_path, photos, expected, *tmp_path.glob("*.whl"))
    assert (package / "_core.pyi").exists()
    for binary in (package / "bin/muslin", *package.glob("_core.*.so")):
        links = [
            line for line in run("ldd", binary).splitlines() if "embree" in line or "tbb" in line
        ]
        assert links
        assert all(str(tmp_path) in line for line in links)


def test_pip_installs_from_a_git_url(tmp_path, photos, expected):
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns("build", "build-*", ".git"))
    git = ("git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for words in (["init"], ["add", "."], ["commit", "--message", "All"]):
        run(*git, *words)
    check_installed(tmp_path, photos, expected, f"git+{source.as_uri()}", *SAME_FLAGS)


def test_cmake_finds_the_installed_library(tmp_path, photos, expected):
    run("cmake", "--install", ROOT / "build", "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "moved")
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    headers = "".join(
        f"#include <muslin/{path.name}>\n" for path in prefix.glob("include/muslin/*")
    )
    (tmp_path / "main.cpp").write_text(headers + PROGRAM)
    run("cmake", "-G", "Ninja", "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    run("cmake", "--build", "out", cwd=tmp_path)
    assert float(run(tmp_path / "out/user", *photos)) == pytest.approx(expected, rel=1e-12)


def test_the_debian_package(tmp_path, photos, expected):
    run("cpack", "--config", ROOT / "build/CPackConfig.cmake", "-B", tmp_path, cwd=tmp_path)
    package = next(tmp_path.glob("muslin_*.deb"))
    assert "libembree" in run("dpkg-deb", "--field", package, "Depends")
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    assert length_by(tmp_path / "root/usr/bin/muslin", photos, tmp_path) == expected
    assert Path(tmp_path, "root/usr/share/man/man1/muslin.1").read_text().startswith(".TH MUSLIN")
