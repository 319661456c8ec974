#!/usr/bin/env bats
load helpers

@test "AT2 reads back as it was" {
    gm-read "$RECORD" >in.csv
    is "$(gm-write out <in.csv | values file dt npts)" "out/napa-1765-hne.AT2 0.01 4280"
    gm-read out/*.AT2 | cmp - in.csv
}

@test "plain values, under names that stay in the folder and never collide" {
    lines record,k,time,accel_g ../a,1,0,1 ../a,1,1,-2 ../A,2,0,3 ../A,2,1,4 | gm-write --format values --units m/s2 out >/dev/null
    is "$(cat out/_._a.txt out/_._A-2.txt | xargs)" "9.80665 -19.6133 29.41995 39.2266"
}

@test "an existing file is kept unless forced" {
    brief | gm-write out >/dev/null
    refuses 'exists.*--force' 'gm-synth | gm-write out'
    is "$(gm-synth --duration 9 | gm-write --force out | values npts)" 901
}
