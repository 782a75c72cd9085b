"""A garment on a moving body in one of Newton's solvers, on the CPU, where Warp uses one thread.

python newton_garment.py SHOT.npz vbd|style3d SUBSTEPS ITERATIONS CONTACT_STIFFNESS OUTPUT
"""

import sys
import time
from pathlib import Path

import newton
import numpy as np
import warp as wp
from newton.solvers import SolverStyle3D, SolverVBD, style3d
from numpy.typing import NDArray

# The weight, and Style3D's rigidity, are those of the preset shirting. The stretch stiffness and
# VBD's other values are those of Newton's example of twisted cloth.
WEIGHT = 0.125  # kg/m2
RIGIDITY = 2.6e-6  # N m
STRETCH = 1e3  # N/m
SHEAR = 30.0  # N/m
FRICTION = 0.3
RADIUS = 0.003  # m, kept from the body

source, method, *numbers, output = sys.argv[1:]
substeps, iterations, contact_stiffness = int(numbers[0]), int(numbers[1]), float(numbers[2])
shot = dict(np.load(source))
wp.set_device("cpu")


def flattened(corners: NDArray[np.float32]) -> NDArray[np.float64]:
    """Each triangle as a panel of its own with the warp upright, so that the mesh is at rest."""
    sides = (corners - corners[:, :1]).astype(float)
    normal = np.cross(sides[:, 1], sides[:, 2])
    weft = np.cross([1e-3, 1, 0], normal)
    axes = np.stack([weft, np.cross(normal, weft)], axis=2)
    flat: NDArray[np.float64] = sides @ (axes / np.linalg.norm(axes, axis=1, keepdims=True))
    return flat.reshape(-1, 2)


def add_garment(builder: newton.ModelBuilder) -> None:
    common = {
        "pos": wp.vec3(),
        "rot": wp.quat_identity(),
        "vel": wp.vec3(),
        "scale": 1.0,
        "vertices": shot["cloth"].tolist(),
        "indices": shot["cloth_triangles"].ravel().tolist(),
        "density": WEIGHT,
        "particle_radius": RADIUS,
    }
    if method == "vbd":
        builder.add_cloth_mesh(**common, tri_ke=STRETCH, tri_ka=STRETCH, tri_kd=2e-4, edge_ke=1e-3)
        builder.color(include_bending=True)
        return
    SolverStyle3D.register_custom_attributes(builder)
    panels = flattened(shot["cloth"][shot["cloth_triangles"]])
    style3d.add_cloth_mesh(
        builder,
        **common,
        panel_verts=panels.tolist(),
        panel_indices=list(range(len(panels))),
        tri_aniso_ke=wp.vec3(STRETCH, STRETCH, SHEAR),
        edge_aniso_ke=wp.vec3(RIGIDITY),
    )


builder = newton.ModelBuilder(up_axis=newton.Axis.Y)
body = newton.Mesh(shot["body"][0], shot["body_triangles"].ravel(), compute_inertia=False)
material = newton.ModelBuilder.ShapeConfig(ke=contact_stiffness, kd=0, mu=FRICTION)
builder.add_shape_mesh(body=-1, mesh=body, cfg=material)
add_garment(builder)
model = builder.finalize()
model.soft_contact_ke, model.soft_contact_kd = contact_stiffness, 1e-5
model.soft_contact_mu = FRICTION
solver = (
    SolverVBD(
        model,
        iterations=iterations,
        particle_enable_self_contact=True,
        particle_self_contact_margin=0.002,
        particle_self_contact_gap=0.0015,
    )
    if method == "vbd"
    else SolverStyle3D(model=model, config=SolverStyle3D.Config(iterations=iterations))
)
pipeline = newton.CollisionPipeline(model, soft_contact_gap=0.02)
contacts, control = pipeline.contacts(), model.control()


def substep(states: list[newton.State], skin: NDArray[np.float32]) -> None:
    body.mesh.points.assign(skin)
    body.mesh.refit()
    states[0].clear_forces()
    pipeline.collide(states[0], contacts)
    solver.step(states[0], states[1], control, contacts, 1 / (float(shot["fps"]) * substeps))
    states.reverse()


substep([model.state(), model.state()], shot["body"][0])  # Compiles the kernels, untimed.
states = [model.state(), model.state()]
spent = 0.0
with Path(output).open("wb") as frames:
    frames.write(states[0].particle_q.numpy().tobytes())
    for before, after in zip(shot["body"], shot["body"][1:], strict=False):
        start = time.process_time()
        body.mesh.velocities.assign((after - before) * float(shot["fps"]))
        if method == "style3d":
            solver.rebuild_bvh(states[0])
        for step in range(1, substeps + 1):
            substep(states, before + step / substeps * (after - before))
        spent += time.process_time() - start
        frames.write(states[0].particle_q.numpy().tobytes())
print("step_seconds", spent)
