# The LSTM that stands in for every mode, beside the exact recurrence and Runge-Kutta: see
# quakepipe-studies(7).
COUNT ?= 200
PERIODS ?= 0.1 0.15 0.2 0.3 0.5 0.75 1 1.5 2 3 4 5
DAMPINGS ?= 0.02 0.05 0.1
TRAIN ?= --units 24 --patience 30

SETTINGS := COUNT PERIODS DAMPINGS TRAIN
HERE := $(dir $(lastword $(MAKEFILE_LIST)))
include $(HERE)../common.mk

METHODS := exact runge-kutta lstm
option.runge-kutta := --runge-kutta
option.lstm := --model $(OUT)/seq2seq.model
# All three methods get the same modes, so that they differ only in how they solve one.
RESPOND := modal-respond --mass-share 0.9

all: $(OUT)/summary.csv $(OUT)/loss.svg $(OUT)/modes.svg $(OUT)/response.svg
	printf '\nAgainst the exact recurrence: correlation, and error of the peak displacement in percent\n'
	table < $<
	echo "Trained in $$(cat $(OUT)/train-time) s. Tables and charts: $(abspath $(OUT))"

$(OUT)/seq2seq.model: $(OUT)/settings.txt
	gm-synth --kind fourier --count $(COUNT) --duration 100 --seed $(SEED) --binary | timed $(OUT)/train-time \
	    train --model seq2seq $(TRAIN) --seed $(SEED) --loss $(OUT)/loss.csv > $@

$(OUT)/oscillators.csv: $(OUT)/settings.txt
	printf '%s\n' frame,period,damping $(foreach T,$(PERIODS),$(addprefix oscillator$(comma)$T$(comma),$(DAMPINGS))) > $@
$(OUT)/frames.csv: $(HERE)frames.csv $(OUT)/settings.txt
	cp $< $@

top.oscillators := disp_1
top.frames := roof_disp
keys.oscillators := record,frame,period,damping
keys.frames := record,frame

# Opens a loop over the structures of $<, with each in $@.frame: their histories differ in columns.
EACH_FRAME = tail -n +2 $< | cut -d, -f1 | uniq | while read -r frame; do \
    pick --where "frame=$$frame" < $< 2>/dev/null > $@.frame;

# A row for each record, structure and method.
$(OUT)/%-cases.csv: $(OUT)/%.csv $(OUT)/motions.tsv $(OUT)/seq2seq.model
	$(EACH_FRAME) $(foreach method,$(METHODS),$(MOTIONS) | pair $@.frame | $(RESPOND) --history \
	    | $(RESPOND) --history $(option.$(method)) --prefix other_ \
	    | score --truth $(top.$*) --pred other_$(top.$*) --by $(keys.$*) 2>/dev/null \
	    | pick --columns $(keys.$*),correlation,peak_error_percent | with method=$(method);) done | pick > $@
	rm $@.frame

# Milliseconds a case on one core, reading and writing included.
$(OUT)/%-times.csv: $(OUT)/%.csv $(OUT)/motions.tsv $(OUT)/seq2seq.model
	{ echo frame,method,ms; $(EACH_FRAME) \
	    $(foreach method,$(METHODS),cases=$$($(MOTIONS) | pair $@.frame | timed $@.time $(RESPOND) --jobs 1 $(option.$(method)) \
	        | tail -n +2 | wc -l); awk -v n=$$cases -v row="$$frame,$(method)" '{ print row "," 1000 * $$1 / n }' $@.time;) \
	done; } > $@
	rm $@.frame $@.time

summary = for cases in $(filter %-cases.csv,$^); do pick --columns frame,method,$1 < $$cases; done \
    | sed '2,$$s/,-/,/' | table -v format=csv -v by=2 -v summary=$2 | sed '1s/$1/$3/' | { read -r header; echo "$$header"; sort; }

$(OUT)/summary.csv: $(foreach kind,oscillators frames,$(OUT)/$(kind)-cases.csv $(OUT)/$(kind)-times.csv)
	paste -d, <($(call summary,correlation,median,median_r)) \
	    <($(call summary,correlation,min,least_r) | cut -d, -f3) \
	    <($(call summary,peak_error_percent,median,median_error) | cut -d, -f3) \
	    <($(call summary,peak_error_percent,max,worst_error) | cut -d, -f3) \
	    <(echo ms; tail -qn +2 $(filter %-times.csv,$^) | sort | cut -d, -f3) > $@

$(OUT)/loss.svg: $(OUT)/seq2seq.model
	chart loss < $(OUT)/loss.csv > $@
$(OUT)/modes.svg: $(OUT)/frames.csv
	modal-decompose --count 6 < $< | chart modes > $@
$(OUT)/response.svg: $(OUT)/frames.csv $(OUT)/motions.tsv $(OUT)/seq2seq.model
	pair <(sed -n '1p;$$p' $<) < "$$($(SHARDS) | sed -n 1p)" | $(RESPOND) --history | $(RESPOND) --history $(option.lstm) --prefix lstm_ \
	    | chart forecast --truth roof_disp --pred lstm_roof_disp > $@
