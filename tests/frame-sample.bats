#!/usr/bin/env bats
load helpers

@test "frames are practical, and cover the paper's ranges" {
    frame-sample --count 150 | each '{
        w = 25e3 + 25e3 * c["beam_depth"] * c["beam_width"]; area = c["col_depth"] * c["col_width"]
        height = c["first_height"] + (c["stories"] - 1) * c["story_height"]
        if (c["first_height"] < c["story_height"] || c["beam_depth"] < c["beam_width"]) bad("proportions")
        if (c["stories"] * w * c["bay_width"] + 25e3 * area * height > 10e6 * area) bad("axial load")
        if (w * c["bay_width"] ^ 2 / 12 > 150e6 * c["beam_rho"] * c["beam_depth"] * c["beam_width"] * (c["beam_depth"] - 0.08)) bad("beam")
        if (c["t1"] > 0.0932 * height ^ 0.9 || c["col_rho"] < 0.008 || c["col_rho"] > 0.06) bad("period or steel")
        kinds += !seen[c["stories"]]++; sum += c["stories"] } END { near(kinds, 20, 0); near(sum / 150, 10.5, 0.15) }'
}

@test "a seed gives the same frames for any count and any jobs, with frame-period's t1" {
    frame-sample --count 4 --jobs 1 >four.csv
    frame-sample --count 9 --jobs 3 | sed -n 1,5p | cmp - four.csv
    is "$(frame-period <four.csv | cut -d, -f1-13)" "$(<four.csv)"
}
