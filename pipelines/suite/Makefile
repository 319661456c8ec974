# From a folder of downloads to a processed suite, scaled to a target: see quakepipe-studies(7).
CODE ?= --sds 1 --sd1 0.6
PROCESS ?= --baseline 0 --taper 0.02 --pad 15 --highpass 0.1
RANGE ?= 0.2,2
COUNT ?= 11
MAX_FACTOR ?= 25
FLOOR ?=
PAIRS ?=
MATCH ?=
FORMAT ?= at2
export TARGET

SETTINGS := CODE PROCESS RANGE COUNT MAX_FACTOR FLOOR PAIRS MATCH FORMAT
INPUTS := TARGET
include $(dir $(lastword $(MAKEFILE_LIST)))../common.mk

TOWARDS := --target $(OUT)/target.csv --range $(RANGE)

all: $(OUT)/suite.csv $(OUT)/suite.svg
	pick --columns record,scale,misfit,$(if $(MATCH),matched$(comma))pga_g,pgv,d5_95 < $< | table
	echo "Records, their table and the chart: $(abspath $(OUT))"

$(OUT)/target.csv: $(OUT)/settings.txt
	if [ -n "$${TARGET:-}" ]; then pick --columns period,sa_g < "$$TARGET"; else target-spectrum $(CODE); fi > $@

$(OUT)/suite.npy: $(OUT)/motions.tsv $(OUT)/target.csv
	$(MOTIONS) | gm-process $(PROCESS) $(if $(PAIRS),| gm-combine) \
	    | gm-select $(TOWARDS) --count $(COUNT) --max-factor $(MAX_FACTOR) $(if $(FLOOR),--floor $(FLOOR)) \
	    $(if $(MATCH),| gm-match $(TOWARDS)) > $@

$(OUT)/suite.csv: $(OUT)/suite.npy
	rm -rf $(OUT)/records
	intensity-measures --keep < $< | gm-write --format $(FORMAT) $(OUT)/records > $@

$(OUT)/suite.svg: $(OUT)/suite.npy
	spectrum < $< | chart spectrum --target $(OUT)/target.csv > $@
