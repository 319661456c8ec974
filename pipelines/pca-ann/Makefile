# From records to fragility curves, by analysis and by PCA-ANN surrogate: see quakepipe-studies(7).
ANALYSES ?= 800
LEVELS ?= 0.05,0.1,0.2,0.3,0.45,0.6,0.8,1.1,1.5,2
SYNTHETIC ?= $(if $(RECORDS),0,24)
SHARES ?= 65,10,25
COMPONENTS ?= 17
# Beside the paper's 18 inputs; empty for those alone.
EXTRA ?= t1,sa_avg_g,housner
TRAIN ?= --layers 70,70,70,70
FRAMES ?= $(SAMPLES)/frames.csv
export FRAMES

SETTINGS := ANALYSES LEVELS SHARES COMPONENTS EXTRA TRAIN
INPUTS := FRAMES
include $(dir $(lastword $(MAKEFILE_LIST)))../common.mk

GEOMETRY := stories,bays,bay_width,story_height,first_height,col_depth,col_width,col_rho,beam_depth,beam_width,beam_rho
FEATURES := $(GEOMETRY),pga_g,pgv,pgd,ecum,arias,cav,sa_g$(if $(EXTRA),$(comma)$(EXTRA))
SPLIT := holdout --shares $(SHARES) --seed $(SEED)
CHARTS := $(addprefix $(OUT)/,$(addsuffix .svg,ida fragility predicted scree loss))

all: $(OUT)/summary.txt $(CHARTS)
	cat $<
	echo "Tables and charts: $(abspath $(OUT))"

$(OUT)/frames.csv: $(OUT)/settings.txt
	frame-sample --count $(ANALYSES) --seed $(SEED) | if-changed $@

$(OUT)/measures.csv: $(OUT)/motions.tsv $(OUT)/settings.txt
	$(SHARDS) | while read -r shard; do intensity-measures < $$shard | with shard=$$shard; done | $(SPLIT) > $@

# Each motion at each level meets as many random frames as make up ANALYSES.
$(OUT)/analyses.csv: $(OUT)/frames.csv $(OUT)/measures.csv
	cases=$$(gm-scale --pga $(LEVELS) < $(OUT)/measures.csv | tail -n +2 | wc -l); \
	each=$$(( ($(ANALYSES) + cases - 1) / cases )); \
	echo "Analysing $$((each * cases)) random frames" >&2; \
	$(SHARDS) | sweep $(OUT)/shards \
	    "gm-scale --pga $(LEVELS) | pair $< --sample $$each --seed $(SEED) | intensity-measures --keep | nltha" $< \
	    | $(SPLIT) > $@

$(OUT)/pca.csv: $(OUT)/analyses.csv
	pca-fit --columns $(FEATURES) < $< > $@

$(OUT)/drift.model: $(OUT)/analyses.csv
	train --model mlp --inputs $(FEATURES) --target midr --log $(FEATURES),midr --pca $(COMPONENTS) \
	    $(TRAIN) --seed $(SEED) --loss $(OUT)/loss.csv < $< > $@

$(OUT)/predicted.csv: $(OUT)/analyses.csv $(OUT)/drift.model
	predict $(OUT)/drift.model < $< > $@

$(OUT)/scores.csv: $(OUT)/predicted.csv
	for scale in ln linear; do \
	    score --truth midr --pred midr_pred $$([ $$scale = ln ] && echo --log) < $< | with drift=$$scale; \
	done > $@

# The case study: frames and recordings that the surrogate has never seen.
$(OUT)/case-frames.csv: $(OUT)/settings.txt
	frame-period < "$$FRAMES" | if-changed $@

$(OUT)/cases.csv: $(OUT)/case-frames.csv $(OUT)/measures.csv $(OUT)/drift.model
	echo "Analysing the case-study frames" >&2
	pick --where set=test --columns shard < $(OUT)/measures.csv 2>/dev/null | tail -n +2 | uniq \
	    | sweep $(OUT)/shards "pair $< | gm-scale --pga $(LEVELS) | intensity-measures --keep | nltha" $< \
	    | predict $(OUT)/drift.model > $@

$(OUT)/fragility.csv: $(OUT)/cases.csv
	for edp in midr midr_pred; do ida --im pga_g --edp $$edp < $<; done | fragility-fit --seed $(SEED) > $@

$(OUT)/summary.txt: $(OUT)/scores.csv $(OUT)/fragility.csv
	{ printf '\nRandom frames, by status\n'; \
	  pick --columns status,midr < $(OUT)/analyses.csv | table -v by=1 -v summary=count | tail -n +2; \
	  printf '\nSurrogate of peak storey drift (valid and test: recordings that it never trained on)\n'; \
	  pick --columns drift,set,n,r2,pearson2,rsr,pbias,error_sd < $(OUT)/scores.csv | table; \
	  printf '\nFragility in PGA (g) under the test recordings; midr by analysis, midr_pred by surrogate\n'; \
	  pick --columns frame,limit,edp,median,beta,n,n_censored < $(OUT)/fragility.csv \
	      | { IFS= read -r header; echo "$$header"; sort -s -t, -k1,1; } | table; \
	  echo; } > $@

$(OUT)/ida.svg: $(OUT)/cases.csv
$(OUT)/fragility.svg: $(OUT)/fragility.csv
$(OUT)/predicted.svg: $(OUT)/predicted.csv
$(OUT)/scree.svg: $(OUT)/pca.csv
$(OUT)/loss.svg: $(OUT)/loss.csv
$(OUT)/loss.csv: $(OUT)/drift.model ;
$(CHARTS):
	chart $(basename $(@F)) < $< > $@
