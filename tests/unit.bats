#!/usr/bin/env bats
load helpers

@test "numbers are written and read as the C library does" {
    "$QP_BUILD/tests/unit/numbers"
}

@test "concrete and steel follow OpenSees, whatever trials were rejected" {
    "$QP_BUILD/tests/unit/materials" "$DATA/answers-materials.csv"
}

@test "networks match PyTorch and finite differences" {
    "$QP_BUILD/tests/unit/networks" "$DATA/answers-networks.csv"
}

@test "oscillators, DTW and rotated peaks match their definitions" {
    "$QP_BUILD/tests/unit/signals"
}

@test "fragility fits recover the truth, and their 90% bounds cover 85 to 95%" {
    "$QP_BUILD/tests/unit/fits"
}
