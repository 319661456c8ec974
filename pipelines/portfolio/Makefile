# A fragility for each building of a table, by surrogate, with checks by analysis: see
# quakepipe-studies(7).
BUILDINGS ?=
# How many random buildings stand in where BUILDINGS is empty.
COUNT ?= 200
# The drift.model of the study pca-ann; where it is empty, one is trained on ANALYSES analyses.
MODEL ?=
ANALYSES ?= 2000
LEVELS ?= 0.1:2:0.1
LIMITS ?= IO=0.01,LS=0.02,CP=0.04
SYNTHETIC ?= $(if $(RECORDS),0,24)
CHECKS ?= 2
RESAMPLES ?= 0
export BUILDINGS MODEL

SETTINGS := COUNT ANALYSES LEVELS LIMITS CHECKS RESAMPLES
INPUTS := BUILDINGS MODEL
HERE := $(dir $(lastword $(MAKEFILE_LIST)))
include $(HERE)../common.mk

FRAGILITY = ida --im pga_g --edp $1 --limits $(LIMITS) | fragility-fit --resamples $(RESAMPLES) --seed $(SEED)
KEPT := frame,t1,limit,threshold,measure,edp,median,beta,model_beta,n,n_censored,n_outside,median_low,median_high,extrapolated,note

all: $(OUT)/fragility.csv $(OUT)/checks.csv $(OUT)/portfolio.svg
	printf '\nMedian capacity in PGA (g), over the buildings that have one\n'
	pick --columns limit,median < $< | sort -st, -k2g | table -v by=1 -v summary=median
	printf '\nCurves with no median, where the column note says why: %s\n' \
	    "$$(pick --columns median,limit < $< | grep -c '^,' || true)"
	printf '\nChecked by analysis; those out of range take its curves\n'
	table < $(OUT)/checks.csv
	echo "Tables and the chart: $(abspath $(OUT))"

$(OUT)/buildings.csv: $(OUT)/settings.txt
	if [ -n "$$BUILDINGS" ]; then pick < "$$BUILDINGS"; else frame-sample --count $(COUNT) --seed $(SEED); fi > $@.draft
	repeated=$$(pick --columns frame < $@.draft | tail -n +2 | sort | uniq -d | sed -n 1p)
	[ -z "$$repeated" ] || { echo "portfolio: two buildings are named $$repeated; give each its own frame" >&2; exit 1; }
	if-changed $@ < $@.draft
	rm $@.draft

$(OUT)/drift.model: FORCE
	model=$${MODEL:-$(OUT)/surrogate/drift.model}
	[ -n "$$MODEL" ] || env -u MAKEFLAGS $(MAKE) --no-print-directory -f $(HERE)../pca-ann/Makefile BIN=$(BIN) OUT=$(OUT)/surrogate ANALYSES=$(ANALYSES) \
	    LEVELS=$(LEVELS) SYNTHETIC=$(SYNTHETIC) $$model
	if-changed $@ < "$$model"

$(OUT)/motions.npy: $(OUT)/motions.tsv
	$(MOTIONS) > $@

$(OUT)/estimated.csv: $(OUT)/buildings.csv $(OUT)/motions.npy $(OUT)/drift.model $(OUT)/settings.txt
	divide 100 $(OUT)/groups < $< | sweep $(OUT)/shards 'drift-estimate --binary --motions "$$1" --pga $(LEVELS) \
	    | predict --binary "$$2" 2> >(grep -v "outside its training" >&2) \
	    | pick --binary --columns frame,t1,record,event,station,pga_g,midr_pred,midr_pred_high,midr_pred_outside \
	    | { $(call FRAGILITY,midr_pred); } 2> >(grep -vE "later return|beyond the levels|that cross|cannot be identified" >&2)' \
	    $(OUT)/motions.npy $(OUT)/drift.model | pick --columns $(KEPT) > $@

$(OUT)/chosen.csv: $(OUT)/estimated.csv
	pick --columns n,n_outside,median,frame < $< | $(HERE)choose -v count=$(CHECKS) -v seed=$(SEED) | if-changed $@

# With no building to check, this and checks.csv hold only a header.
$(OUT)/analysed.csv: $(OUT)/chosen.csv $(OUT)/buildings.csv $(OUT)/motions.tsv $(OUT)/settings.txt
	checked=$$(grep -cE ',(random|outside)$$' $<) || { echo $(KEPT) > $@; exit; }
	echo "Checking $$checked buildings by analysis" >&2
	pair --on frame $< < $(OUT)/buildings.csv | pick --where check=random,check=outside 2>/dev/null | frame-period > $@.frames
	$(SHARDS) | sweep $(OUT)/shards 'pair "$$1" | gm-scale --pga $(LEVELS) | nltha' $@.frames \
	    | $(call FRAGILITY,midr) | pick --columns $(KEPT) > $@
	rm $@.frames

$(OUT)/checks.csv: $(OUT)/analysed.csv $(OUT)/estimated.csv $(OUT)/chosen.csv
	columns=frame,check,limit,median,surrogate_median,beta,surrogate_beta
	[ "$$(wc -l < $<)" != 1 ] || { echo $$columns > $@; exit; }
	pair --on frame $(OUT)/chosen.csv < $< | pair --on frame,limit --prefix surrogate_ $(OUT)/estimated.csv \
	    | pick --columns $$columns > $@

$(OUT)/fragility.csv: $(OUT)/estimated.csv $(OUT)/analysed.csv $(OUT)/chosen.csv
	{ pair --on frame $(OUT)/chosen.csv < $< | sed '/,outside$$/d'
	  [ "$$(wc -l < $(OUT)/analysed.csv)" = 1 ] || pair --on frame $(OUT)/chosen.csv < $(OUT)/analysed.csv | sed '/,random$$/d'
	} | pick > $@

$(OUT)/portfolio.svg: $(OUT)/fragility.csv
	pick --columns t1,limit,median < $< | sed '1s/.*/first period (s),limit,median capacity in PGA (g)/' \
	    | chart points --x 'first period (s)' --y 'median capacity in PGA (g)' --by limit --log-y 2>/dev/null > $@
