#!/usr/bin/env bats
load helpers

@test "a folder of lib uses only the layers below it" {
    below=''
    for layer in base stream 'signal stats' modal record 'motion frame learn' study chart; do
        for folder in $layer; do
            is "$(grep -hoP '^#include "\K\w+(?=/)' "$ROOT/lib/$folder"/* | grep -vxE "$folder$below" | sort -u)" ''
        done
        below+=\|${layer// /|}
    done
    is "$(find "$ROOT/lib" -mindepth 1 -type d -printf '%f\n' | grep -vxE "${below#|}")" ''
}

@test "a filter loads only the libraries that it calls" {
    is "$(for filter in pair gm-scale spectrum ida; do ldd "$QP_BUILD/bin/$filter"; done | grep -cE 'blas|xgboost|mseed')" 0
}
