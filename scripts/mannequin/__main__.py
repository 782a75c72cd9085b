"""Writes the mannequin and its clothes."""

import numpy as np

from validate.harness import EXAMPLES

from . import clothes
from .clip import twirl
from .form import Form
from .glb import write_glb
from .meshing import gradient, surface_net, unit
from .shape import figure
from .skeleton import ARM, SHOULDER
from .skin import skin_weights

SPACING = 0.0148  # m, of the mannequin's mesh
SIZE = clothes.Measures(
    spacing=0.015,
    half_width=0.2,
    shoulder=tuple(SHOULDER),
    arm=tuple(ARM),
    sleeve_length=0.17,
    sleeve_radius=0.064,
    neck=(0, 1.445, -0.02),
    neck_radius=0.078,
    underarm=1.23,
    shirt_hem=0.98,
    waist=1.075,
    skirt_hem=0.52,
    flare=0.22,
)

folder = EXAMPLES / "mannequin"
folder.mkdir(exist_ok=True)
body = surface_net(figure, np.array([-0.74, -0.04, -0.18]), np.array([0.74, 1.75, 0.2]), SPACING)
normals = unit(gradient(figure, body.points, SPACING / 3))
write_glb(folder / "mannequin.glb", body, normals, skin_weights(body), twirl())
clothes.dress(Form(body), SIZE).write(folder / "dress.obj")
