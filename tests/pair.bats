#!/usr/bin/env bats
load helpers

@test "each item meets each row, in order" {
    is "$(lines a 1 2 | pair <(lines b x y) | values a b)" "1 x 1 y 2 x 2 y"
    is "$(lines time,v 0,1 1,2 | pair <(lines b x) | sed -n 1,2p)" $'b,time,v\nx,0,1'
}

@test "a sample is distinct rows, evenly drawn, whatever the division of the input" {
    table 2000 a '' i >items.csv && table 10 b '' i >rows.csv
    pair rows.csv --sample 3 <items.csv >all.csv
    each '{ if (seen[c["a"], c["b"]]++) bad("twice"); count[c["b"]]++ } END { for (b = 0; b < 10; b++) near(count[b], 600, 0.15) }' <all.csv
    sed 2,1001d items.csv | pair rows.csv --sample 3 | tail -n +2 | cmp - <(tail -n 3000 all.csv)
}

@test "a missing file, series and too large a sample are refused" {
    refuses 'absent.csv' 'printf "a\n1\n" | pair absent.csv'
    refuses 'table is needed' 'printf "a\n1\n" | pair <(gm-synth)'
    refuses 'more than the 1 rows' 'printf "a\n1\n" | pair <(printf "b\n1\n") --sample 2'
}

@test "--on joins by columns, in order, and counts what has no match" {
    lines k,v a,1 b,2 a,3 >rows.csv
    is "$(lines K,x b,p c,q a,r | pair --on k rows.csv 2>notes | xargs)" "K,x,v b,p,2 c,q, a,r,1 a,r,3"
    grep -q 'no row.*: 1' notes
    is "$(lines k,v b,9 | pair --on k --prefix other_ rows.csv | xargs)" "k,v,other_v b,9,2"
    refuses 'rows.csv.*no column x' 'printf "x\n1\n" | pair --on x rows.csv'
}
