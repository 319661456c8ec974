#!/usr/bin/env bats
load helpers

# study NAME [VARIABLE...]: at a tiny size, on six brief records, into results.
study() {
    if [[ ! -d 'my records' ]]; then
        brief --count 6 | gm-write 'my records' >/dev/null
        frame one-storey >frame.csv
    fi
    env -u DATA make -C "$ROOT/pipelines/$1" BIN="$QP_BUILD/bin" OUT="$PWD/results" RECORDS="$PWD/my records" "${@:2}" >printed 2>progress ||
        { cat progress && return 1; }
}

@test "pca-ann gives fragility by analysis and by surrogate, and does nothing twice" {
    small=(ANALYSES=24 'LEVELS=0.3,1,2,4' 'SHARES=34,16,50' COMPONENTS=4 'TRAIN=--layers 4 --epochs 20' FRAMES="$PWD/frame.csv")
    study pca-ann "${small[@]}"
    is "$(values edp <results/fragility.csv)" "midr midr midr midr_pred midr_pred midr_pred"
    grep -q '</svg>' results/ida.svg
    touch before
    study pca-ann "${small[@]}"
    is "$(find results -type f -newer before)" ''
}

@test "forecast compares four models on the user's series, where least squares is exact" {
    oscillations 6 80 >data.csv
    study forecast DATA="$PWD/data.csv" TARGET=y KNOWN=f,other SERIES=record LENGTH=10 HORIZON=2 EPOCHS=1 'NETWORK=--units 4'
    is "$(values model <results/comparison.csv)" "sdan lstm var xgb"
    each 'c["model"] == "var" { within(c["rms_error_percent"], 0, 0.01) }' <results/comparison.csv
    is "$(grep -c ^var results/noise.csv)" 5
}

@test "forecast runs on the tall frame's histories, and holds three intensities out" {
    study forecast STUDY=tall MODELS=var LENGTH=40 HORIZON=4
    is "$(values pga_g <results/level.csv)" "0.22 0.44 0.68"
    each '{ within(c["rms_error_percent"], 0, 20) }' <results/level.csv # its nearly collinear floors must not make the rollout explode
}

@test "neuro-modal tabulates three methods, of which Runge-Kutta agrees with the exact one" {
    study neuro-modal COUNT=2 PERIODS=1 DAMPINGS=0.05 'TRAIN=--units 2 --epochs 1'
    each 'c["method"] == "runge-kutta" { n++; within(c["worst_error"], 0, 0.5) } END { if (n != 4 || NR != 13) bad("rows") }' <results/summary.csv
}

@test "suite writes records that read back as its table says" {
    study suite COUNT=3 'CODE=--ag 0.2 --ground C'
    near "$(gm-read results/records/* | intensity-measures | values pga_g)" "$(pick --columns pga_g <results/suite.csv | values pga_g)" 1e-5
}

@test "assess reports on a frame, and on a command whose record has a hostile name" {
    study assess FRAMES="$PWD/frame.csv" TOLERANCE=0.2
    is "$(grep -c "<img" results/report.html)" 5
    # shellcheck disable=SC2016
    mv 'my records/'*1.AT2 'my records/a b;$(x)<i>".AT2'
    study assess COMMAND="$SAMPLES/models/oscillator.awk" TOLERANCE=0.2
    is "$(values limit <results/risk.csv)" "IO LS CP"
    grep -qF '&lt;i&gt;' results/report.html
    is "$(grep -c '<i>' results/report.html)" 0
}
