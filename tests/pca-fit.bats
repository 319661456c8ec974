#!/usr/bin/env bats
load helpers

@test "two columns of correlation r have eigenvalues 1 + r and 1 - r" {
    lines a,b 1,2 2,1 3,4 4,3 | pca-fit --columns a,b >pca.csv
    near "$(values eigenvalue loading_a loading_b <pca.csv)" "1.6 0.70710678 0.70710678 0.4 0.70710678 -0.70710678" 1e-8
}

@test "constant, repeated and tiny columns are handled" {
    table 200 a,same,flat,noise,tiny 'a = n()' 'a, 2 * a, 7, 1e6 + 1e-5 * u(), 1e-12 * n()' | pca-fit --columns a,same,flat,noise,tiny >pca.csv
    near "$(values eigenvalue <pca.csv)" "2 1 0 0 0" 0.03
    is "$(sed -n 1,2p pca.csv | values loading_flat loading_noise)" "0 0"
}

@test "only training rows count, and missing ones are counted" {
    lines set,a,b train,1,2 train,2,1 train,3,4 train,4,3 test,100,-9 valid,7,7 train,,1 | pca-fit --columns a,b 2>notes >pca.csv
    near "$(values eigenvalue <pca.csv)" "1.6 0.4" 1e-8
    grep -q 'missing value: 1' notes
}
