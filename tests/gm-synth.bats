#!/usr/bin/env bats
load helpers

@test "a seed gives the same motions for any count and any jobs" {
    gm-synth --count 3 --jobs 1 >three.csv
    gm-synth --count 5 --jobs 3 | sed -n "1,$(wc -l <three.csv)p" | cmp - three.csv
    run ! cmp -s three.csv <(gm-synth --count 3 --seed 2)
}

@test "motions have the size, shape and duration of real ones" {
    gm-synth --binary --count 20 --magnitude 7 --distance 15 | intensity-measures --period 0.25 |
        each '{ if (c["pga_g"] < 0.04 || c["pga_g"] > 0.6) bad("PGA")
                amplification += c["sa_g"] / c["pga_g"] / 20
                if (c["d5_95"] < 6 || c["d5_95"] > 30 || c["pgd"] > 0.7) bad("duration or drift") }
              END { within(amplification, 2.5, 0.5) }' # the plateau of the codes
}

@test "they end at rest" {
    gm-synth --seed 3 | gm-process --integrate | sed -n '1p;$p' |
        each '{ within(c["ground_vel"], 0, 1e-6); within(c["ground_disp"], 0, 1e-4) }'
}

@test "sums of sines start at zero and keep their strength" {
    gm-synth --kind fourier --duration 60 | intensity-measures | each '{ near(c["d5_95"], 54, 0.1) }'
    is "$(gm-synth --kind fourier | sed -n 2p | cut -d, -f5-)" 0,0
}
