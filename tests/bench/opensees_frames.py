"""The frames of quakepipe-frame(5) in OpenSees: the answers to match, and the time to beat."""

import importlib
import itertools
import math
import os
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

# OPENSEES=opensees.openseespy runs the same models in xara.
ops: Any = importlib.import_module(os.environ.get("OPENSEES", "openseespy.opensees"))

Array = NDArray[np.float64]
Frame = dict[str, Any]

GRAVITY, UNIT_WEIGHT, COLLAPSE_DRIFT = 9.80665, 25e3, 0.10
DEFAULTS = {
    "fc": 25e6, "fy": 400e6, "es": 200e9, "hardening": 0.01, "confinement": 1.2,
    "cover": 0.04, "beam_load": 25e3, "damping": 0.05,
}  # fmt: skip
FIRST_COLUMN, COLUMN, BEAM = 1, 2, 3


@dataclass
class Model:
    floors: list[list[int]]  # the nodes whose mean is each floor's displacement
    heights: Array
    periods: Array
    masses: dict[int, float]
    directions: int

    def sways(self) -> Array:
        """Direction by floor, the ground included."""
        return np.array(
            [
                [0.0] + [sum(ops.nodeDisp(n, d + 1) for n in row) / len(row) for row in self.floors]
                for d in range(self.directions)
            ]
        )


def parse_frame(row: dict[str, str]) -> Frame:
    frame: Frame = dict(DEFAULTS)
    for name, text in row.items():
        if text and name.startswith("spans"):
            frame[name] = [float(span) for span in text.split()]
        elif text and name != "frame":
            frame[name] = float(text)
    frame.setdefault("ec", 4700e3 * math.sqrt(frame["fc"]))
    return frame


def define_materials(tag: int, f: Frame, length: float) -> tuple[int, int, int]:
    """Returns the tags of cover, core and steel for members of one length."""
    plain, confined, steel = 3 * tag, 3 * tag + 1, 3 * tag + 2
    for material, k, slip in (plain, 1.0, 0.0033), (confined, f["confinement"], 0.007):
        peak, strength = 2 * k * f["fc"] / f["ec"], k * f["fc"]
        residual = (-0.2 * strength, -(peak + slip / (0.05 * length)))
        ops.uniaxialMaterial(
            "Concrete02", material, -strength, -peak, *residual, 0.1, 0.0, 0.1 * f["ec"]
        )
    ops.uniaxialMaterial("Steel02", steel, f["fy"], f["es"], f["hardening"], 18.0, 0.925, 0.15)
    return plain, confined, steel


def strips(size: float, cover: float, count: int) -> list[tuple[float, float, bool]]:
    """(centre, thickness, is core) across one side of a section."""
    core = size - 2 * cover
    inner = [(core * ((i + 0.5) / count - 0.5), core / count, True) for i in range(count)]
    return inner + [(side * (size - cover) / 2, cover, False) for side in (-1, 1)]


def profile(f: Frame, part: str) -> tuple[float, float, float]:
    return f[f"{part}_depth"], f[f"{part}_width"], f[f"{part}_rho"]


def plane_section(tag: int, f: Frame, part: str, length: float) -> None:
    depth, width, rho = profile(f, part)
    plain, confined, steel = define_materials(tag, f, length)
    ops.section("Fiber", tag)
    for y, thickness, is_core in strips(depth, f["cover"], 10):
        if is_core:
            ops.fiber(y, 0.0, thickness * (width - 2 * f["cover"]), confined)
        ops.fiber(y, 0.0, thickness * (2 * f["cover"] if is_core else width), plain)
    bars = [(-1, 3 / 8), (0, 2 / 8), (1, 3 / 8)] if part == "col" else [(-1, 0.5), (1, 0.5)]
    for place, share in bars:
        ops.fiber(place * (depth / 2 - f["cover"]), 0.0, share * rho * depth * width, steel)
    ops.beamIntegration("Lobatto", tag, tag, 5)


def space_section(tag: int, f: Frame, part: str, length: float) -> None:
    depth, width, rho = profile(f, part)
    plain, confined, steel = define_materials(tag, f, length)
    long, short = max(depth, width), min(depth, width)
    torsion = long * short**3 * (1 / 3 - 0.21 * short / long * (1 - (short / long) ** 4 / 12))
    ops.section("Fiber", tag, "-GJ", f["ec"] / 2.4 * torsion)
    across = strips(width, f["cover"], 6 if part == "col" else 1)
    for (y, dy, core_y), (z, dz, core_z) in itertools.product(strips(depth, f["cover"], 6), across):
        ops.fiber(y, z, dy * dz, confined if core_y and core_z else plain)
    places = (-1, 0, 1) if part == "col" else (-1, 1)
    bars = [(y, z) for y in places for z in places if y or z]
    for y, z in bars:
        arms = y * (depth / 2 - f["cover"]), z * (width / 2 - f["cover"])
        ops.fiber(*arms, rho * depth * width / len(bars), steel)
    ops.beamIntegration("Lobatto", tag, tag, 5)


def story_heights(f: Frame) -> Array:
    return np.array([f["first_height"]] + [f["story_height"]] * (int(f["stories"]) - 1))


def damp(f: Frame, omega: float) -> None:
    low, high = omega / 1.5, omega / 0.2
    stiffness = 2 * f["damping"] / (low + high)
    ops.rayleigh(stiffness * low * high, 0.0, stiffness, 0.0)
    ops.timeSeries("Linear", 1)
    ops.pattern("Plain", 1, 1)


def add_member(tag: int, ends: tuple[int, int], kind: int, f: Frame, elastic: bool) -> None:
    if not elastic:
        ops.element("forceBeamColumn", tag, *ends, kind, kind, "-iter", 20, 1e-6)
        return
    depth, width, rho = profile(f, "beam" if kind == BEAM else "col")
    steel = rho * depth * width * f["es"] / f["ec"]
    inertia = width * sum(y * y * thickness for y, thickness, _ in strips(depth, f["cover"], 10))
    inertia += steel * (depth / 2 - f["cover"]) ** 2 * (1 if kind == BEAM else 0.75)
    ops.element("elasticBeamColumn", tag, *ends, depth * width + steel, f["ec"], inertia, BEAM)


def build_plane(f: Frame, elastic: bool = False) -> Model:
    stories, bays, heights = int(f["stories"]), int(f["bays"]), story_heights(f)
    floors = [[s * (bays + 1) + b + 1 for b in range(bays + 1)] for s in range(stories + 1)]
    line_load = f["beam_load"] + UNIT_WEIGHT * f["beam_depth"] * f["beam_width"]
    column_weight = UNIT_WEIGHT * f["col_depth"] * f["col_width"] * heights
    joint_weight = (column_weight + np.append(column_weight[1:], 0.0)) / 2
    ops.wipe()
    ops.model("basic", "-ndm", 2, "-ndf", 3)
    plane_section(FIRST_COLUMN, f, "col", f["first_height"])
    plane_section(COLUMN, f, "col", f["story_height"])
    plane_section(BEAM, f, "beam", f["bay_width"])
    for kind in FIRST_COLUMN, COLUMN, BEAM:
        ops.geomTransf("Linear" if kind == BEAM else "PDelta", kind)
    masses = {}
    for s, level in enumerate([0.0, *np.cumsum(heights).tolist()]):
        for b, node in enumerate(floors[s]):
            ops.node(node, b * f["bay_width"], level)
            if s == 0:
                ops.fix(node, 1, 1, 1)
                continue
            span = f["bay_width"] * (0.5 if b in (0, bays) else 1.0)
            masses[node] = float(line_load * span + joint_weight[s - 1]) / GRAVITY
            ops.mass(node, masses[node], masses[node], 0.0)
    tags, beams = itertools.count(1), []
    for below, above in itertools.pairwise(floors):
        for ends in zip(below, above, strict=True):
            add_member(next(tags), ends, FIRST_COLUMN if below is floors[0] else COLUMN, f, elastic)
        for ends in itertools.pairwise(above):
            beams.append(next(tags))
            add_member(beams[-1], ends, BEAM, f, elastic)
    omegas = np.sqrt(ops.eigen(*(["-fullGenLapack"] if stories * bays < 4 else []), 1))
    damp(f, float(omegas[0]))
    if not elastic:
        ops.eleLoad("-ele", *beams, "-type", "-beamUniform", -line_load)
        for nodes, weight in zip(floors[1:], joint_weight.tolist(), strict=True):
            for node in nodes:
                ops.load(node, 0.0, -weight, 0.0)
    return Model(floors[1:], heights, 2 * math.pi / omegas, masses, 1)


def build_space(f: Frame) -> Model:
    heights = story_heights(f)
    xs, ys = (np.cumsum([0.0, *f[name]]).tolist() for name in ("spans_x", "spans_y"))
    grid = list(itertools.product(range(len(xs)), range(len(ys))))
    ops.wipe()
    ops.model("basic", "-ndm", 3, "-ndf", 6)
    ops.geomTransf("PDelta", 1, 0.0, 1.0, 0.0)
    ops.geomTransf("Linear", 2, 0.0, -1.0, 0.0)
    ops.geomTransf("Linear", 3, 1.0, 0.0, 0.0)
    space_section(FIRST_COLUMN, f, "col", f["first_height"])
    space_section(COLUMN, f, "col", f["story_height"])
    for i, span in enumerate(f["spans_x"]):
        space_section(100 + i, f, "beam", span)
    for j, span in enumerate(f["spans_y"]):
        space_section(200 + j, f, "beam_y", span)

    def node(s: int, i: int, j: int) -> int:
        return 10000 * s + 100 * i + j + 1

    tags, beams, centres, mass = itertools.count(1), [], [], f["floor_mass"]
    for s, level in enumerate([0.0, *np.cumsum(heights).tolist()]):
        for i, j in grid:
            ops.node(node(s, i, j), xs[i], ys[j], level)
            if s == 0:
                ops.fix(node(s, i, j), 1, 1, 1, 1, 1, 1)
        if s == 0:
            continue
        centres.append(node(s, 99, 0))
        ops.node(centres[-1], xs[-1] / 2, ys[-1] / 2, level)
        ops.fix(centres[-1], 0, 0, 1, 1, 1, 0)
        ops.mass(centres[-1], mass, mass, 0.0, 0.0, 0.0, mass * (xs[-1] ** 2 + ys[-1] ** 2) / 12)
        ops.rigidDiaphragm(3, centres[-1], *(node(s, i, j) for i, j in grid))
        for i, j in grid:
            members = [(node(s - 1, i, j), 1, FIRST_COLUMN if s == 1 else COLUMN)]
            members += [(node(s, i - 1, j), 2, 100 + i - 1)] if i else []
            members += [(node(s, i, j - 1), 3, 200 + j - 1)] if j else []
            for start, axes, section in members:
                tag = next(tags)
                ends = start, node(s, i, j)
                ops.element("forceBeamColumn", tag, *ends, axes, section, "-iter", 20, 1e-9)
                beams += [tag] if axes > 1 else []
    configure(2)
    omegas = np.sqrt(ops.eigen(3))
    damp(f, float(omegas[0]))
    line_load = mass * GRAVITY / (xs[-1] * len(ys) + ys[-1] * len(xs))
    ops.eleLoad("-ele", *beams, "-type", "-beamUniform", -line_load, 0.0)
    floors = [[centre] for centre in centres]
    return Model(floors, heights, 2 * math.pi / omegas, dict.fromkeys(centres, float(mass)), 2)


def configure(directions: int, elastic: bool = False) -> None:
    ops.wipeAnalysis()
    ops.constraints("Plain" if directions == 1 else "Transformation")
    ops.numberer("RCM")
    ops.system("ProfileSPD")
    ops.test("NormDispIncr", 1e-6 if directions == 1 else 1e-7, 25)
    ops.algorithm(*(["Linear", "-factorOnce"] if elastic else ["Newton"]))


def stand(f: Frame, elastic: bool = False) -> Model:
    """Builds the frame, and applies gravity."""
    model = build_space(f) if "spans_x" in f else build_plane(f, elastic)
    configure(model.directions)
    ops.integrator("LoadControl", 0.1)
    ops.analysis("Static")
    if ops.analyze(10) != 0:
        raise RuntimeError("the frame cannot carry gravity")
    ops.loadConst("-time", 0.0)
    return model


def advance(dt: float, depth: int = 0) -> bool:
    """One step; on failure another algorithm, then halves of the step."""
    if ops.analyze(1, dt) == 0:
        return True
    ops.algorithm("KrylovNewton")
    done = ops.analyze(1, dt) == 0
    ops.algorithm("Newton")
    return done or (depth < 5 and advance(dt / 2, depth + 1) and advance(dt / 2, depth + 1))


def start_shaking(model: Model, dt: float, components: list[Array], elastic: bool = False) -> None:
    for direction, accel_g in enumerate(components, 1):
        values = *accel_g.tolist(), 0.0
        ops.timeSeries("Path", 1 + direction, "-dt", dt, "-values", *values, "-factor", GRAVITY)
        ops.pattern("UniformExcitation", 1 + direction, direction, "-accel", 1 + direction)
    configure(model.directions, elastic)
    ops.integrator("Newmark", 0.5, 0.25)
    ops.analysis("Transient")


def shake(f: Frame, dt: float, components: list[Array]) -> tuple[str, Model, Array]:
    """Returns the status, the model, and its sways by step, direction and floor."""
    model = stand(f)
    start_shaking(model, dt, components)
    history, status = [model.sways()], "ok"
    while status == "ok" and len(history) < max(map(len, components)):
        if not advance(dt):
            return "diverged", model, np.array(history)
        history.append(model.sways())
        if np.abs(np.diff(history[-1]) / model.heights).max() >= COLLAPSE_DRIFT:
            status = "collapse"
    return status, model, np.array(history)


def push(f: Frame, pattern: str, step: float, steps: int) -> list[tuple[float, float]]:
    """The roof's displacement and the base shear, as far as they converge."""
    model = build_plane(f)
    shape = [sum(ops.nodeEigenvector(n, 1, 1) for n in row) for row in model.floors]
    shares: dict[str, Any] = {
        "mode": shape,
        "triangular": np.cumsum(model.heights),
        "uniform": model.heights * 0 + 1,
    }
    loads = {
        node: float(share) * model.masses[node]
        for share, row in zip(list(shares[pattern]), model.floors, strict=True)
        for node in row
    }
    model = stand(f)
    ops.pattern("Plain", 2, 1)
    for node, load in loads.items():
        ops.load(node, load / sum(loads.values()), 0.0, 0.0)
    configure(1)
    ops.system("BandGeneral")
    roof = model.floors[-1][len(model.floors[-1]) // 2]
    ops.integrator("DisplacementControl", roof, 1, step)
    ops.analysis("Static")

    def advance() -> bool:
        for share, algorithm in itertools.product((1, 0.25, 0.03), ("Newton", "KrylovNewton")):
            ops.integrator("DisplacementControl", roof, 1, share * step)
            ops.algorithm(algorithm)
            if ops.analyze(1) == 0:
                return True
        return False

    curve: list[tuple[float, float]] = []
    while len(curve) < steps and advance():
        curve.append((float(model.sways()[0, -1]), float(ops.getTime())))
    return curve
