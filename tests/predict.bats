#!/usr/bin/env bats
load helpers

fit() {
    oscillations 3 120 | window --target y --known f --past other --length 12 --horizon 5 | train --model "$@" >model 2>/dev/null
}

@test "no future but that of known channels changes a prediction" {
    oscillations 1 60 >in.csv
    for model in var "xgb --epochs 2" "lstm --units 4 --epochs 1" "sdan --units 4 --epochs 1"; do
        read -ra options <<<"$model" && fit "${options[@]}"
        predict model <in.csv | cut -d, -f6 >first
        awk -F, -v OFS=, 'NR > 13 { $4 = NR % 2 ? 99 : ""; $5 = -99 } 1' in.csv | predict model | cut -d, -f6 | cmp - first
        is "$(grep -c '^$' first)" 12
        run ! cmp -s first <(awk -F, -v OFS=, 'NR == 40 { $3 = 9 } 1' in.csv | predict model | cut -d, -f6)
    done
}

@test "from rest it needs only the known channels" {
    oscillations 3 120 | window --target y --known f --length 12 --horizon 5 | train --model var >model
    oscillations 1 50 >in.csv
    paste -d, <(cut -d, -f4 in.csv) <(cut -d, -f1-3 in.csv | predict model --from-rest) | each '{ within(c["y_pred"], c["y"], 1e-3) }'
}

@test "forecasts depend on neither the jobs, the batch nor the encoding" {
    fit sdan --units 8 --epochs 1
    oscillations 21 40 >in.csv
    predict model --jobs 1 <in.csv >all.csv
    pick --binary <in.csv | predict model --jobs 3 --csv | cut -d, -f1,2,6 | cmp - <(cut -d, -f1,2,6 all.csv)
    pick --where record=r7 --binary <in.csv | predict model --csv | cut -d, -f1,2,6 | tail -n +2 | cmp - <(grep '^r7,' all.csv | cut -d, -f1,2,6)
}

@test "on a live pipe it answers as soon as it can, and as it would from a file" {
    fit var
    oscillations 2 40 >in.csv
    mkfifo feed answers
    predict model <feed >answers &
    exec 7>feed 8<answers
    sed -n 1,19p in.csv >&7 # the warm-up, one horizon and a sample
    for ((i = 0; i < 18; i++)); do read -rt 20 -u 8 line && echo "$line"; done >live.csv
    is "$(wc -l <live.csv)" 18
    sed -n 20,41p in.csv >&7 && sleep 0.3 && sed 1,41d in.csv >&7
    exec 7>&-
    cat <&8 >>live.csv
    predict model <in.csv | cmp - live.csv
}

@test "attention weights sum to one" {
    fit sdan --units 4 --epochs 1
    oscillations 1 40 | predict model --attention | each '{ sum[c["attention"] == "self" ? "self" : c["lag"]] += c["weight"] }
        END { for (k in sum) { near(sum[k], 1, 1e-5); n++ } near(n, 13, 0) }'
}

@test "a table's missing inputs give no prediction, and are counted" {
    is "$(lines x,k ,a 9,b | predict "$DATA/stored/mlp.model" 2>notes | cut -d, -f1,2,6 | xargs)" "x,k,y_pred_outside ,a, 9,b,1"
    grep -q 'missing input.*: 1' notes
    grep -q 'outside its training range: 1' notes
}

@test "a long table keeps its order on any number of threads, and names a bad line" {
    table 3000 x '' 'u()' >in.csv
    predict "$DATA/stored/mlp.model" --jobs 1 <in.csv >all.csv
    pick --binary <in.csv | predict "$DATA/stored/mlp.model" --jobs 3 | cmp - all.csv
    cut -d, -f1 all.csv | cmp - in.csv
    refuses "line 2000.*'oops'" "sed '2000s/.*/oops/; 2900s/.*/later/' in.csv | predict $DATA/stored/mlp.model --jobs 3"
}

@test "on a live pipe a row is answered at once" {
    mkfifo feed answers
    predict "$DATA/stored/mlp.model" <feed >answers &
    exec 7>feed 8<answers
    printf 'x,k,n\n0.5,a,1\n' >&7
    read -rt 20 -u 8 && read -rt 20 -u 8 line
    exec 7>&-
    near "$(cut -d, -f4 <<<"$line")" 2 0.05
}

@test "what does not fit the model is refused" {
    fit var
    oscillations 1 40 >in.csv
    refuses 'too short' 'head -n 9 in.csv | predict model'
    refuses 'no column f' 'cut -d, -f1,2,4,5 in.csv | predict model'
    awk -F, -v OFS=, 'NR > 1 { $2 *= 2 } 1' in.csv >slow.csv
    refuses 'time step' 'predict model <slow.csv'
    refuses 'time step' 'pick --binary <slow.csv | predict model'
    refuses 'line 2.*no column x' "printf 'z\n1\n' | predict $DATA/stored/mlp.model"
    head -c -9 model >cut.model && refuses damaged 'predict cut.model <in.csv'
    { head -c -2 model && printf '\1\2'; } >flipped.model && refuses damaged 'predict flipped.model <in.csv'
    refuses 'not a model' 'predict in.csv <in.csv'
}
