#!/usr/bin/env bats
load helpers

@test "a series of 3,000 samples has 2,451 windows, and is not copied" {
    signal 3000 0.01 y t | window --target y >out.csv
    is "$(wc -l <out.csv) $(sed -n 1,2p out.csv | values windows)" "3001 2451"
}

@test "--expand writes each window with what follows it, the last included" {
    is "$(signal 7 1 y t | window --target y --length 2 --horizon 1 --stride 2 --expand | values window y)" "1 0 1 1 1 2 2 2 2 3 2 4 3 4 3 5 3 6"
}

@test "a short series, a missing channel and a missing sample are refused" {
    refuses 'shorter than a window' 'gm-synth --duration 2 | window --target accel_g'
    refuses 'no column y' 'gm-synth | window --target y'
    refuses 'missing at time 1' 'printf "time,y\n0,1\n1,\n2,1\n" | window --target y --length 1 --horizon 1'
    misused 'named twice' 'window --target y --known Y'
}
