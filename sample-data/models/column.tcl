# A yielding column in OpenSees' Tcl, for `run-model OpenSees column.tcl`. Replace the model by yours.
set height 3.0
set mass 1e5
set gravity 9.80665
set omega [expr {2 * acos(-1) / 0.5}]

model basic -ndm 1 -ndf 1
node 1 0.0
node 2 0.0 -mass $mass
fix 1 1
uniaxialMaterial Steel01 1 [expr {0.3 * $mass * $gravity}] [expr {$mass * $omega ** 2}] 0.01
element zeroLength 1 1 2 -mat 1 -dir 1
rayleigh [expr {2 * 0.05 * $omega}] 0.0 0.0 0.0

timeSeries Path 1 -dt $env(QP_DT) -filePath $env(QP_MOTION) -factor $gravity
pattern UniformExcitation 1 1 -accel 1
test NormDispIncr 1e-9 25
algorithm Newton
integrator Newmark 0.5 0.25
analysis Transient

set status ok
set midr 0.0
for {set step 1} {$step < $env(QP_NPTS)} {incr step} {
    if {[analyze 1 $env(QP_DT)] != 0} {
        set status diverged
        break
    }
    set midr [expr {max($midr, abs([nodeDisp 2 1]) / $height)}]
    if {$midr >= 0.1} {
        set status collapse
        break
    }
}
# OpenSees' own puts may write to stderr.
chan puts stdout "status=$status\nmidr=$midr"
