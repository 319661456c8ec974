#!/usr/bin/env python3
"""A yielding column in OpenSeesPy, for run-model. Replace build() by your own structure."""

import math
import os

import openseespy.opensees as ops

HEIGHT, MASS, PERIOD, STRENGTH, GRAVITY = 3.0, 1e5, 0.5, 0.3, 9.80665


def build() -> None:
    omega = 2 * math.pi / PERIOD
    ops.model("basic", "-ndm", 1, "-ndf", 1)
    ops.node(1, 0.0)
    ops.node(2, 0.0, "-mass", MASS)
    ops.fix(1, 1)
    ops.uniaxialMaterial("Steel01", 1, STRENGTH * MASS * GRAVITY, MASS * omega**2, 0.01)
    ops.element("zeroLength", 1, 1, 2, "-mat", 1, "-dir", 1)
    ops.rayleigh(2 * 0.05 * omega, 0.0, 0.0, 0.0)


def main() -> None:
    dt, motion = float(os.environ["QP_DT"]), os.environ["QP_MOTION"]
    build()
    ops.timeSeries("Path", 1, "-dt", dt, "-filePath", motion, "-factor", GRAVITY)
    ops.pattern("UniformExcitation", 1, 1, "-accel", 1)
    ops.test("NormDispIncr", 1e-9, 25)
    ops.algorithm("Newton")
    ops.integrator("Newmark", 0.5, 0.25)
    ops.analysis("Transient")
    status, midr = "ok", 0.0
    for _ in range(int(os.environ["QP_NPTS"]) - 1):
        if ops.analyze(1, dt) != 0:
            status = "diverged"
            break
        midr = max(midr, abs(ops.nodeDisp(2, 1)) / HEIGHT)
        if midr >= 0.1:
            status = "collapse"
            break
    print(f"status={status}\nmidr={midr}")


if __name__ == "__main__":
    main()
