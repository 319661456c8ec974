#!/usr/bin/env bats
load helpers

@test "the noise has that share of the RMS, on the channels named" {
    signal 20000 0.01 a,b,c '3 * sin(t), 3 * sin(t), 3 * sin(t)' | add-noise --level 0.1 --columns a,b >out.csv
    each '{ e = c["a"] - c["c"]; f = c["b"] - c["c"]; s += e * e; cross += e * f; lag += e * last; last = e; within(c["c"], 3 * sin(c["time"]), 1e-8) }
        END { near(sqrt(s / 20000), 0.3 / sqrt(2), 0.02); within(cross / s, 0, 0.03); within(lag / s, 0, 0.03) }' <out.csv
}

@test "a series gets the same noise wherever it comes, and loses its old measures" {
    brief --count 2 | intensity-measures --keep | add-noise --level 0.2 --csv >both.csv
    is "$(sed -n 1p both.csv)" record,event,station,component,noise,time,accel_g
    brief --count 2 | intensity-measures --keep | pick --where record=synthetic-1-2 | add-noise --level 0.2 --csv |
        tail -n +2 | cmp - <(grep ^synthetic-1-2 both.csv)
}
