#!/usr/bin/env bats
load helpers

@test "drift, roof displacement, floor acceleration and base shear match OpenSees" {
    while IFS=, read -r name record pga _ midr roof pfa shear; do
        gm-read --binary "$SAMPLES/records/$record.txt" | gm-scale --pga "$pga" | pair <(frame "$name") >case.npy
        near "$(nltha <case.npy | values midr roof_disp pfa_g)" "$midr $roof $pfa" 0.005
        near "$(nltha --history --csv <case.npy | each '{ s = abs(c["base_shear"]); p = s > p ? s : p } END { print p }')" "$shear" 0.005
    done < <(tail -n +2 "$DATA/answers-frames.csv")
}

@test "a space frame under two components matches OpenSees" {
    gm-read "$SAMPLES"/records/napa-1765-*.txt | gm-combine | sed -n 1,1201p | pair <(sed 2d "$SAMPLES/space-frames.csv") >case.csv
    near "$(nltha <case.csv | values midr_x midr_y)" "$(values midr_x midr_y <"$DATA/answers-space.csv")" 0.005
}

@test "the history, the storeys' peaks and the summary agree" {
    brief | gm-scale --pga 1 | pair <(frame own-materials) >case.npy
    nltha --history --csv <case.npy >history.csv
    near "$(each '{ for (s = 1; s <= 2; s++) if (abs(c["drift_" s]) > p[s]) p[s] = abs(c["drift_" s])
        within(c["drift_2"], (c["roof_disp"] - c["disp_1"]) / 3, 1e-9) } END { printf "%.9g %.9g", p[1], p[2] }' <history.csv)" \
        "$(nltha --stories <case.npy | values peak_drift)" 1e-7
    near "$(sed -n '1p;$p' history.csv | each '{ print abs(c["drift_1"]) }')" "$(nltha --stories <case.npy | sed 3d | values residual_drift)" 1e-5
    is "$(wc -l <history.csv)" 402
}

@test "frames of differing heights share a history only in long form" {
    brief | pair <(frame 'one-storey|own-materials') >cases.npy
    refuses --stories 'nltha --history <cases.npy'
    is "$(nltha --history --stories <cases.npy | pick --columns story | values story)" "1 1 2"
}

@test "results depend on neither the jobs nor the batch" {
    brief --count 2 | gm-scale --pga 0.3,1.5 | pair <(frame 'one-storey|own-materials') >cases.npy
    nltha --jobs 1 <cases.npy >alone.csv
    nltha --jobs 3 <cases.npy | cmp - alone.csv
    pick --where frame=own-materials <cases.npy | nltha | cmp - <(grep -v one-storey alone.csv)
}

@test "peaks settle as the step shrinks, and very weak shaking stays in proportion" {
    brief | gm-scale --pga 1 | pair <(frame low-rise) >case.npy
    near "$(nltha --substeps 2 <case.npy | values midr pfa_g)" "$(nltha --substeps 4 <case.npy | values midr pfa_g)" 0.02
    brief | gm-scale --pga 1e-5,1e-4,1e-3 | pair <(frame low-rise) | nltha | each '{ r = c["midr"] / c["pga_g"]; first = first ? first : r; near(r, first, 0.05) }'
}

@test "collapse, instability and absurd shaking end with a status, and the sweep goes on" {
    { frame one-storey && frame one-storey | sed '1d; s/,,,,,,,$/,,,,,,5e6,/'; } >frames.csv
    brief | gm-scale --factor 60,1e9,0 | pair frames.csv | nltha >out.csv
    is "$(sed 4d out.csv | values status)" "collapse unstable unstable ok unstable"
    each '{ if (c["status"] == "unstable" ? c["midr"] != "" : c["status"] == "collapse" && c["midr"] < 0.1) bad("midr") }' <out.csv
    sed -n 4p out.csv | grep -Eq 'collapse|diverged'
}

@test "a motion without a frame, or a frame without a motion, is refused" {
    refuses 'no column stories' 'gm-synth | nltha'
    refuses 'no column accel_g' "nltha <$SAMPLES/frames.csv"
}

@test "on real records midr matches OpenSees, and runs that it gives up on reach the end" {
    needs_shared
    while IFS=, read -r name record pga _ ending midr _; do
        gm-read --binary "$SHARED/records/suite/$record.AT2" | gm-scale --pga "$pga" | pick --columns accel_g |
            pair <(grep -E "^(frame|$name)," "$DATA/suite-frames.csv") | pair <(lines was,expected "$ending,$midr")
    done < <(grep -E "${QP_ROWS:-^(low-rise,Rin|mid-rise,Rin|r04|r08|r12|r22)}" "$DATA/suite-answers.csv" | grep -v '^frame') | nltha |
        each '{ if (c["status"] != "ok") bad("status")
                if (c["was"] == "ok") near(c["midr"], c["expected"], c["expected"] > 0.04 ? 0.03 : 0.01) }'
}
