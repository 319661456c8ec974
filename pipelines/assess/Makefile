# From records, a structure and a hazard curve to one HTML report: see quakepipe-studies(7).
FRAMES ?= $(if $(COMMAND),,$(SAMPLES)/frames.csv)
FRAME ?= $(if $(filter $(SAMPLES)/frames.csv,$(FRAMES)),mid-rise)
HAZARD ?= $(SAMPLES)/hazard.csv
IM ?= pga_g
EDP ?= midr
LIMITS ?= IO=0.01,LS=0.02,CP=0.04
DAMAGE ?= $(if $(filter IO=0.01$(comma)LS=0.02$(comma)CP=0.04,$(LIMITS)),IO=0.1$(comma)LS=0.4$(comma)CP=1)
TOLERANCE ?= 0.05
TIMEOUT ?= 3600
ADD_BETA ?= 0
export FRAMES FRAME HAZARD COMMAND IM EDP

SETTINGS := FRAME COMMAND IM PERIOD EDP LIMITS DAMAGE TOLERANCE TIMEOUT ADD_BETA RISK
INPUTS := FRAMES HAZARD
HERE := $(dir $(lastword $(MAKEFILE_LIST)))
include $(HERE)../common.mk

ASSESS := risk --hazard "$$HAZARD" $(RISK) $(if $(DAMAGE),--damage $(DAMAGE))
CHARTS := $(addprefix $(OUT)/,spectra.svg ida.svg fragility.svg $(if $(COMMAND),,pushover.svg) $(if $(DAMAGE),vulnerability.svg))

all: $(OUT)/report.html
	pick --columns limit,measure,median,beta,annual_rate,probability_50_years < $(OUT)/risk.csv | table
	echo "Report: $(abspath $<)"

# A command alone is a structure with no columns but its name.
$(OUT)/frames.csv: $(OUT)/settings.txt
	if [ -z "$$FRAMES" ]; then printf 'frame\nmodel\n'; \
	else pick $${FRAME:+--where "frame=$$FRAME"} < "$$FRAMES" $(if $(COMMAND),,| frame-period); fi | if-changed $@

# The command's own files count among the inputs, so that editing a model runs it again.
$(OUT)/command.txt: FORCE
	eval "words=($$COMMAND)"; for word in "$${words[@]}"; do \
	    if [ -f "$$word" ]; then sha256sum -- "$$word"; else printf '%s\n' "$$word"; fi; done | if-changed $@

$(OUT)/analyses.csv: $(OUT)/motions.tsv $(OUT)/frames.csv $(OUT)/command.txt $(OUT)/settings.txt
	$(SHARDS) | sweep $(OUT)/shards "pair \"\$$1\" | ida-trace --im $(IM) $(if $(PERIOD),--period $(PERIOD)) \
	    --edp $(EDP) --limits $(LIMITS) --tolerance $(TOLERANCE) $(if $(COMMAND),--timeout $(TIMEOUT) --results $(EDP) -- $$COMMAND)" \
	    $(OUT)/frames.csv $(OUT)/command.txt | pick > $@

$(OUT)/fragility.csv: $(OUT)/analyses.csv
	ida --im $(IM) --edp $(EDP) --limits $(LIMITS) < $< | fragility-fit --add-beta $(ADD_BETA) --seed $(SEED) > $@
$(OUT)/risk.csv: $(OUT)/fragility.csv
	$(ASSESS) < $< > $@

$(OUT)/spectra.svg: $(OUT)/motions.tsv
	$(MOTIONS) | spectrum | chart spectrum > $@
$(OUT)/pushover.svg: $(OUT)/frames.csv
	for pattern in mode uniform; do pushover --pattern $$pattern < $<; done | chart pushover > $@
$(OUT)/ida.svg: $(OUT)/analyses.csv
	chart ida --im $(IM) --edp $(EDP) < $< > $@
$(OUT)/fragility.svg: $(OUT)/fragility.csv
	chart fragility < $< > $@
$(OUT)/vulnerability.svg: $(OUT)/fragility.csv
	$(ASSESS) --vulnerability < $< | chart lines --x $(IM) --y mean_loss --by frame > $@

$(OUT)/report.html: $(OUT)/risk.csv $(CHARTS) $(HERE)report
	$(HERE)report $(CHARTS) > $@
