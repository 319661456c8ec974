#!/usr/bin/awk -f
# The least that run-model needs of a program: one storey of 3 m, elastic-plastic, by central
# differences. It reads the motion from QP_MOTION, and prints its results as name=value.
BEGIN {
    omega = 2 * 3.14159265 / 0.5
    strength = 0.3 * 9.80665
    dt = ENVIRON["QP_DT"]
    while ((getline accel_g < ENVIRON["QP_MOTION"]) > 0) {
        velocity += dt * (-9.80665 * accel_g - 2 * 0.05 * omega * velocity - force)
        sway += dt * velocity
        force += omega * omega * dt * velocity
        force = force > strength ? strength : force < -strength ? -strength : force
        peak = sway > peak ? sway : -sway > peak ? -sway : peak
    }
    print "midr=" peak / 3
}
