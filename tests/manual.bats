#!/usr/bin/env bats
load helpers

# examples PAGE: the commands of its .EX blocks.
examples() {
    sed -n '/^\.EX/,/^\.EE/{ /^\.E[XE]/d; s/\\-/-/g; s/\\(aq/'\''/g; s/\\(ha/^/g; s/\\&//g; s/\\e/\\/g; p }' "$1"
}

# Runs the commands on standard input in a copy of what they may name.
obey() {
    cat >commands
    [[ -s commands ]]
    [[ -d sample-data ]] || { ln -s "$SAMPLES" . && mkdir build && ln -s "$QP_BUILD/bin" build; }
    bash -euo pipefail commands >printed </dev/null || { cat commands && return 1; }
}

@test "each page has its filter's options and example" {
    for filter in "$QP_BUILD"/bin/*; do
        page=$ROOT/man/man1/${filter##*/}.1
        is "$({ sed -n '/^\.SH OPTIONS/,/^\.SH/p' "$page" | sed 's/\\-/-/g' | grep -oP '^\\fB\K--[a-z0-9-]+(?=\\fR( \\fI|$))|\\fB\K--(csv|binary|jobs|prefix)\b' || true; } | sort -u | xargs)" \
            "$("$filter" --help | grep -oP '^  \K--(?!help)[a-z0-9-]+' | sort | xargs)"
        is "$(examples "$page" | tr -d ' \n')" "$("$filter" --help | sed -n '/^Example:/{n;p}' | tr -d ' ')"
    done
}

@test "the filters' examples run" {
    for page in "$ROOT"/man/man1/*; do examples "$page" | obey; done
}

@test "the tutorial runs" {
    examples "$ROOT/man/man7/quakepipe.7" | obey
    each '{ if (!(c["median"] > 0.1 && c["median"] < 5)) bad("median") }' <fragility.csv
}

@test "the state-space page's example finds its oscillator" {
    examples "$ROOT/man/man7/quakepipe-ssm.7" | obey
    each 'c["share"] > 0.5 { near(c["period"], 0.5, 0.005); n++ } END { near(n, 1, 0) }' <printed
}

@test "the manual's Python reads a binary stream" {
    examples "$ROOT/man/man5/quakepipe-stream.5" | obey
    is "$(cut -d' ' -f1,2 printed | xargs)" "synthetic-1-1 0.01 synthetic-1-2 0.01"
}

@test "the README's pipeline runs" {
    # shellcheck disable=SC2016
    sed -n '/^```sh/,/^```$/{ /^```/d; /^make /d; /^man /d; p }' "$ROOT/README.md" | obey
    each '{ if (!(c["annual_rate"] > 0)) bad("rate") }' <printed
}
