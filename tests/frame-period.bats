#!/usr/bin/env bats
load helpers

@test "periods match OpenSees" {
    near "$(frame-period <"$SAMPLES/frames.csv" | values t1)" "0.634936 1.10179 1.67594" 1e-5
    near "$(frame-period <"$SAMPLES/frames.csv" | values t1_cracked)" "1.01 1.71 2.98" 0.005
    near "$(frame-period <"$DATA/suite-frames.csv" | values t1)" "$(awk -F, '!seen[$1]++' "$DATA/suite-answers.csv" | values t1)" 1e-5
    near "$(frame-period <"$SAMPLES/space-frames.csv" | values t1 t2 t3)" "0.29749 0.26747 0.189547 0.590655 0.511285 0.408462" 1e-5
}

@test "a square plan has two equal periods" {
    sed '2d; s/6 6 4.5,5 5/5 5,5 5/; s/0.5,0.45,0.02,0.55/0.5,0.5,0.02,0.5/' "$SAMPLES/space-frames.csv" | frame-period |
        each '{ near(c["t2"], c["t1"], 1e-8) }'
}

@test "impossible values are refused by row and column" {
    changed() { frame own-materials | sed "$1" >bad.csv; }
    changed 's/,0.02,0.55/,2,0.55/' && refuses 'line 2.*col_rho.*percentage' 'frame-period <bad.csv'
    changed 's/,0.45,/,450,/' && refuses 'line 2.*col_depth.* m' 'frame-period <bad.csv'
    changed 's/,0.05,32e3/,0.16,32e3/' && refuses 'line 2.*cover.*no core' 'frame-period <bad.csv'
    changed 's/35e6/35/' && refuses 'fc.*Pa' 'frame-period <bad.csv'
    changed 's/32e3/32/' && refuses 'beam_load.*kN' 'frame-period <bad.csv'
    changed 's/materials,2,/materials,2.5,/' && refuses 'stories.*count' 'frame-period <bad.csv'
    changed 's/bays/spans/' && refuses 'no column bays' 'frame-period <bad.csv'
}
