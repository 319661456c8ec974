#!/usr/bin/env bats
load helpers

rows() {
    table 600 record,event,station,frame '' '"r" i % 60, "e" int(i % 60 / 6), "s" int(i % 6 / 2), "f" int(i / 60)'
}

@test "a recording lies wholly in one set, in the shares asked for" {
    rows | holdout | each '{ k = c["event"] c["station"]; if (k in set && set[k] != c["set"]) bad("split"); set[k] = c["set"]; n[c["set"]]++ }
        END { near(n["train"], 480, 0); near(n["valid"], 60, 0); near(n["test"], 60, 0) }'
}

@test "the split follows the seed, not the order" {
    rows | holdout | sort >forward
    { rows | sed -n 1p && rows | tail -n +2 | tac; } | holdout | sort | cmp - forward
    run ! cmp -s forward <(rows | holdout --seed 2 | sort)
}

@test "crossed groups share nothing between training and test" {
    rows | holdout --by frame,recording | each '{ n[c["set"]]++; if (c["set"] == "unused") next
        for (j = 0; j < 2; j++) { k = j ? c["frame"] : c["event"] c["station"]; if (k in set && set[k] != c["set"]) bad("shared"); set[k] = c["set"] } }
        END { if (!n["test"] || !n["valid"] || !n["unused"]) bad("empty") }'
}

@test "folds test each recording once, and --test names its own" {
    for fold in 1 2 3 4; do rows | holdout --folds 4 --fold $fold | grep ',test$'; done | cut -d, -f1-4 | sort | cmp - <(rows | tail -n +2 | sort)
    is "$(rows | holdout --by frame --test f2,f7 | grep ',test$' | cut -d, -f4 | uniq | xargs)" "f2 f7"
}

@test "series pass whole, and no set comes out empty" {
    brief --count 3 | holdout >split.npy
    is "$(pick --columns set <split.npy | sort | xargs)" "set test train valid"
    pick --csv --columns accel_g <split.npy | cmp - <(brief --count 3 | pick --csv --columns accel_g)
    refuses 'too few' 'gm-synth --count 2 | holdout'
    refuses "names 'f99'" 'printf "frame\na\nb\nc\n" | holdout --by frame --test f99'
}
