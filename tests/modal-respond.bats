#!/usr/bin/env bats
load helpers

@test "all modes together equal direct integration of the coupled equations" {
    lines 3,0,0 0,2,0 0,0,1 >m.csv && lines 900,-400,0 -400,600,-200 0,-200,200 >k.csv
    lines 2.1,-0.8,0 -0.8,1.4,-0.4 0,-0.4,0.5 >c.csv # 0.1 M + 0.002 K
    modal-decompose --mass m.csv --stiffness k.csv --damping-matrix c.csv >modes.csv
    signal 300 0.02 accel_g,force_2 'sin(9 * t) * cos(t * t), 20 * cos(17 * t)' | modal-respond --modes modes.csv --heights 4,3,3 --history | each '
        function forces(g, p,    i, pull) {
            for (i = 3; i >= 1; i--) {
                pull[i] = k[i] * (u[i] - u[i - 1] + 0.002 * (v[i] - v[i - 1]))
                a[i] = (pull[i + 1] - pull[i] + (i == 2) * p) / m[i] - 0.1 * v[i] - 9.80665 * g } }
        BEGIN { split("3 2 1", m, " "); split("500 400 200", k, " "); parts = 400; h = 0.02 / parts }
        NR > 2 { for (s = 0.5; s < parts; s++) {
            for (i = 1; i <= 3; i++) u[i] += h / 2 * v[i]
            forces(g + s / parts * (c["accel_g"] - g), p + s / parts * (c["force_2"] - p))
            for (i = 1; i <= 3; i++) { v[i] += h * a[i]; u[i] += h / 2 * v[i] } } }
        { g = c["accel_g"]; p = c["force_2"]; forces(g, p)
          for (i = 1; i <= 3; i++) { within(c["disp_" i], u[i], 2e-4); within(c["accel_" i "_g"], a[i] / 9.80665 + g, 2e-3) }
          within(c["drift_2"], (u[2] - u[1]) / 3, 1e-4); top = abs(u[3]) > top ? abs(u[3]) : top }
        END { if (top < 0.2) bad("the gaps above are over 0.1% of the peak") }'
}

@test "one oscillator gives the spectrum's Sd, by each method" {
    sd=$(brief | spectrum --periods 0.8 --damping 0.03 | values sd)
    near "$(brief | modal-respond --period 0.8 --damping 0.03 | values peak_disp)" "$sd" 1e-9
    near "$(brief | pair <(lines period,damping 0.8,0.03) | modal-respond --runge-kutta | values peak_disp)" "$sd" 1e-5
}

@test "a frame matches OpenSees' linear time history, from its keys or from its modes" {
    gm-read --binary "$RECORD" >motion.npy
    near "$(pair <(frame mid-rise) <motion.npy | modal-respond | values midr roof_disp)" "$(values midr roof_disp <"$DATA/answers-linear.csv")" 0.001
    frame mid-rise | modal-decompose >modes.csv
    near "$(modal-respond --modes modes.csv --heights 3.5,3.5,3.5,3.5,3.5,3.5 <motion.npy | values midr roof_disp pfa_g)" \
        "$(pair <(frame mid-rise) <motion.npy | modal-respond | values midr roof_disp pfa_g)" 1e-4
}

@test "a stiff space frame moves with the ground along both axes" {
    signal 400 0.05 accel_x_g,accel_y_g 'sin(pi * t / 20) ^ 2, -2 * sin(pi * t / 20) ^ 2' | pair "$SAMPLES/space-frames.csv" |
        modal-respond --count 2 | each '{ near(c["pfa_x_g"], 1, 0.005); near(c["pfa_y_g"], 2, 0.005) }'
}

@test "the LSTM follows the exact response on a real record" {
    gm-read --binary "$RECORD" | pair <(lines period,damping 0.1,0.02 0.7,0.05 4,0.1) | modal-respond --history |
        modal-respond --history --model "$DATA/stored/seq2seq.model" --prefix lstm_ | score --truth disp_1 --pred lstm_disp_1 --by period |
        each '{ if (c["correlation"] < 0.999) bad("correlation"); within(c["peak_error_percent"], 0, 1.7) }'
}

@test "the LSTM follows a long period under a load far above it" {
    signal 3000 0.01 accel_g 'sin(pi * t / 30) ^ 2 * (sin(2 * pi * 3 * t) + 0.0002 * sin(t))' | modal-respond --period 5 --history |
        modal-respond --period 5 --history --model "$DATA/stored/seq2seq.model" --prefix lstm_ | score --truth disp_1 --pred lstm_disp_1 |
        each '{ if (c["correlation"] < 0.999) bad("correlation"); within(c["peak_error_percent"], 0, 1.7) }'
}

@test "training that LSTM lowers its loss" {
    gm-synth --kind fourier --count 4 --binary | train --model seq2seq --units 4 --epochs 2 --loss loss.csv >model
    each 'NR == 2 { first = c["train_loss"] } END { if (c["train_loss"] > 0.9 * first) bad("loss") }' <loss.csv
}

@test "a mode outside its range, another model and a missing structure are refused" {
    refuses 'outside.*trained range' "gm-synth | modal-respond --period 1 --damping 0.5 --model $DATA/stored/seq2seq.model"
    refuses 'need seq2seq' "gm-synth | modal-respond --period 1 --model $DATA/stored/mlp.model"
    refuses 'no structure' 'gm-synth | modal-respond'
    refuses 'force_1 to force_1' 'printf "time,force_2\n0,1\n1,1\n" | modal-respond --period 1'
}
