#!/usr/bin/env bats
load helpers

@test "a small case by hand, past an empty warm-up" {
    near "$(lines time,a,b 0,9, 1,0,0 2,2,0 3,1,3 4,1,1 | dtw --truth a --pred b | values dtw dtw_percent rms_error peak_error max_error)" \
        "1 20.41241452 1.414213562 1 2" 1e-8
}

@test "it forgives a delay that the RMS error does not" {
    signal 2000 0.01 a,b 'sin(2 * pi * t) * exp(-(t - 10) ^ 2 / 9), sin(2 * pi * (t - 0.25)) * exp(-(t - 10.25) ^ 2 / 9)' |
        dtw --truth a --pred b | each '{ within(c["dtw_percent"], 0, 0.01); near(c["rms_error_percent"], 141.4, 0.01) }'
}

@test "--shares gives the first parts, and a hole is refused" {
    is "$(signal 10 1 a,b '0, 1' | dtw --truth a --pred b --shares 0.5,1 | values dtw forecast_length)" "5 5 10 10"
    refuses 'missing at time 1' 'printf "time,a,b\n0,1,1\n1,1,\n2,1,1\n" | dtw --truth a --pred b'
}
