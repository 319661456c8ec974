#!/usr/bin/env bats
load helpers

@test "motions reach each PGA and Sa" {
    is "$(lines time,accel_g 0,0.1 1,-0.2 | gm-scale --pga 0.4,1 | values scale pga_g accel_g)" "2 0.4 0.2 2 0.4 -0.4 5 1 0.5 5 1 -1"
    brief | pair <(lines t1 0.7) | gm-scale --sa 0.5 | pick --columns sa_period,accel_g | spectrum --periods 0.7 |
        each '{ near(c["sa_g"], 0.5, 1e-8); near(c["sa_period"], 0.7, 0) }'
}

@test "scaling measures equals measuring the scaled motion" {
    names=(scale pga_g pgv pgd ecum arias cav sa_g sa_avg_g housner d5_95)
    near "$(brief | intensity-measures --period 1 | gm-scale --sa 0.3 | values "${names[@]}")" \
        "$(brief | gm-scale --sa 0.3 --period 1 | intensity-measures | values "${names[@]}")" 1e-7
}

@test "old keys are brought up to date, or dropped" {
    is "$(lines scale,pga_g,arias,midr,midr_pred,x_ecum,x_pgv,mine 2,0.1,1,5,5,1,1,7 | gm-scale --factor 3)" \
        $'scale,pga_g,arias,x_ecum,x_pgv,mine\n6,0.3,9,9,3,7'
}

@test "what cannot be scaled is refused" {
    refuses silent 'printf "time,accel_g\n0,0\n1,0\n" | gm-scale --pga 1'
    refuses 'needs a period' 'gm-synth | gm-scale --sa 1'
    refuses 'at 1 s, not 2' 'printf "sa_g,sa_period\n1,1\n" | gm-scale --sa 1 --period 2'
    refuses 'missing at time 1' 'printf "time,accel_g\n0,1\n1,\n" | gm-scale --pga 1'
    misused 'one of' 'gm-scale --pga 1 --factor 2'
}
