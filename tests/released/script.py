"""Written against the first release. Run it in a copy of files/."""

import muslin
import numpy as np

fabric = muslin.Fabric("linear.toml", friction=0.5)
assert (fabric.name, fabric.weight, fabric.stretch["warp"]) == ("linear", 0.15, 2000)
assert fabric.show()["friction"] == 0.5
assert fabric.bending["weft"] < fabric.bending["warp"]
assert "friction = 0.5" in fabric.toml
fabric.save("saved.toml")
assert muslin.__version__
assert "denim" in muslin.fabric.presets()
muslin.fabric.export(fabric, "saved.u3m")
assert muslin.fabric.import_("records.csv", instrument="kes", only="first")[0].weight == 0.12
assert muslin.fabric.import_("pull.csv", from_=fabric, weight="1 kg/m2")[0].weight == 0.15
assert issubclass(muslin.Error, ValueError)
assert issubclass(muslin.MuslinWarning, UserWarning)

fractions = []
drape = muslin.lab.drape(
    fabric, drops=1, resolution="1 cm", silhouette="drape.png", seed=1, progress=fractions.append
)
assert isinstance(drape, muslin.Result)
assert drape.converged
assert drape.drops[0].radius.shape == (512,)
assert muslin.lab.cantilever(fabric, length="4 cm", direction="weft", threads=1)["drop"] > 0
for test in (muslin.lab.tensile, muslin.lab.shear, muslin.lab.bend):
    assert test(fabric).curve.shape[1] == 2

muslin.template("sheets.pdf", paper="letter", specimen="20 cm", disc=0.12)
assert abs(muslin.measure(["drape.png"]).drape_coefficient - drape.drape_coefficient) < 0.01
assert muslin.compare("drape.png", "drape.png").verdict == "same"
fit = muslin.calibrate("drape.png", from_=fabric, max_simulations=3)
assert isinstance(fit, muslin.Calibration)
assert fit.fabric.weight == 0.15
assert fit.bending_length.low < fit.bending_length.high
assert "<html" in fit.report

square = muslin.Mesh(
    positions=[[0, 0, 0], [0.02, 0, 0], [0.02, 0.02, 0], [0, 0.02, 0]],
    faces=[[0, 1, 2, 3]],
    uvs=[[0, 0], [1, 0], [1, 1], [0, 1]],
)
threads = muslin.weave(square, draft="twill", density="5/cm", look={"warp": {"color": "#ff0000"}})
warp = threads.sets(frame=0)["warp"]
assert isinstance(threads, muslin.Weave)
assert isinstance(warp, muslin.Curves)
assert len(warp.sizes) == 10
assert len(warp.points) == len(warp.widths) == len(warp.uvs) == len(warp.colors)
picture = muslin.render(threads, size=(16, 12), samples=2)
assert isinstance(picture, muslin.Rendering)
assert picture.image.shape == (12, 16, 3)

ground = np.array([[-1, -1, -1], [0, -1, 1], [1, -1, -1]])
scene = {
    "duration": 0.1,
    "cloth": [{"name": "flag", "mesh": square, "fabric": fabric, "pins": [{"vertices": [3]}]}],
    "collider": [{"name": "ground", "mesh": muslin.Mesh(ground, [[0, 1, 2]])}],
}
assert muslin.simulate(scene, "flag.pc2", solver="realtime").frames == 7
run = muslin.Simulation(scene, solver="accurate", seed=1)
start = run.save()
assert isinstance(start, muslin.State)
run.move_pins(vertices=[3], positions=[[0, 0.03, 0]], cloth="flag")
run.move_collider("ground", translate=(0, 0.1, 0), rotate=(0, 0.1, 0))
run.deform_collider(collider=0, positions=ground)
run.step(frames=2)
assert (run.frame, run.time, run.fps) == (2, 2 / 60, 60)
assert (run.cloths, run.colliders) == (["flag"], ["ground"])
assert np.allclose(run.positions(cloth=0)[3], [0, 0.03, 0])
assert run.triangles().shape == (2, 3)
assert not run.contact_forces().any()
assert not run.force_on(collider="ground").any()
run.restore(start)
assert run.frame == 0

assert muslin.batch("manifest.csv", "library", scheduler=None).done == 2
