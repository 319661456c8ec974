# The PCA-ANN paper's study, and a better surrogate beside it: see quakepipe-studies(7).
ANALYSES ?= 800
LEVELS ?= $(usual_levels)
SYNTHETIC ?= $(if $(RECORDS),0,24)
# What the analyses see of each motion; empty for all of it, which takes three times as long.
PROCESS ?= --trim 0.001,0.99 --dt 0.02
FRAMES ?= $(SAMPLES)/frames.csv
FOLDS ?= 5
TRAIN ?= --model mlp
EPOCHS ?= 60
COMPONENTS ?= 13
WIDTH_SWEEP ?= 10 30 50 90
DEPTH_SWEEP ?= 1 2 7
COMPONENT_SWEEP ?= 2 5 8 11 17
export FRAMES

usual_levels := $(shell [ $(ANALYSES) -lt 5000 ] && echo 0.05,0.1,0.2,0.3,0.45,0.6,0.8,1.1,1.5,2 || echo 0.1:2:0.1)

SETTINGS := ANALYSES LEVELS PROCESS FOLDS TRAIN EPOCHS COMPONENTS WIDTH_SWEEP DEPTH_SWEEP COMPONENT_SWEEP
INPUTS := FRAMES
HERE := $(dir $(lastword $(MAKEFILE_LIST)))
include $(HERE)../common.mk
include $(HERE)../surrogate.mk

CHARTS := $(addprefix $(OUT)/,$(addsuffix .svg,ida fragility predicted scree loss correlation))
DEAL := --folds $(FOLDS) --shares 70,15,15

.PHONY: paper
all: $(OUT)/summary.txt $(OUT)/drift.model $(CHARTS)
	cat $<
	echo "Tables and charts: $(abspath $(OUT)). The target paper adds the paper's networks."

# Each motion has random frames of its own, so a split by recording holds frames out too. A shard is
# a motion under up to 32 frames at each level, from a pool in which a frame meets about 8 levels.
$(OUT)/plan.tsv: $(OUT)/motions.tsv $(OUT)/settings.txt
	levels=$$(printf 'pga_g\n1\n' | gm-scale --pga $(LEVELS) | tail -n +2 | wc -l)
	cases=$$((levels * $$($(SHARDS) | wc -l)))
	each=$$((($(ANALYSES) + cases - 1) / cases)); parts=$$(((each + 31) / 32)); each=$$(((each + parts - 1) / parts))
	pool=$$((levels > 8 && each > 8 ? each * levels / 8 : 8 * each * levels))
	$(SHARDS) | xargs cksum | while read -r sum _ shard; do
	    for ((part = 0; part < parts; part++)); do
	        printf '%s\t%s %s %s\n' $$shard $$pool $$each $$(((sum + $(SEED) + 1000003 * part) % 1000000000))
	    done
	done | if-changed $@

RANDOM_CASES := read -r pool each seed <<<"$$PART"; gm-scale --pga $(LEVELS) \
    | pair <(frame-sample --count "$$pool" --seed "$$seed") --sample "$$each" --seed $(SEED)
NAMED_CASES := pair "$$1" | gm-scale --pga $(LEVELS)
MEASURE := intensity-measures --keep | drift-estimate
# $(call tabulate,SHARDS,CASES,FILES): the surrogates' inputs beside the analyses' results.
define tabulate
$1 | sweep $(OUT)/shards $(call quote,$2 | $(if $(PROCESS),gm-process $(PROCESS) |) nltha) $3 | pick --columns status,midr > $@.results
$1 | sweep $(OUT)/shards $(call quote,$2 | $(MEASURE)) $3 | pick | paste -d, - $@.results > $@
rm $@.results
endef

$(OUT)/analyses.csv: $(OUT)/plan.tsv $(OUT)/settings.txt
	echo "Analysing random frames" >&2
	$(call tabulate,cat $<,$(RANDOM_CASES))

$(OUT)/case-frames.csv: $(OUT)/settings.txt
	frame-period < "$$FRAMES" | if-changed $@

$(OUT)/cases.csv: $(OUT)/case-frames.csv $(OUT)/motions.tsv $(OUT)/settings.txt
	echo "Analysing the case-study frames" >&2
	$(call tabulate,$(SHARDS),$(NAMED_CASES),$<)

# The model to use: it learns from all recordings but those that calibrate its intervals.
$(OUT)/drift.model: $(OUT)/analyses.csv
	train $(TRAIN) $(SURROGATE_INPUTS) --target midr --seed $(SEED) --loss $(OUT)/loss.csv < $< > $@

# A line of an experiment's plan: STUDY MODEL SETTING SPLIT FOLD SHARE OPTION...
folds = $(foreach fold,$(shell seq $(FOLDS)),$(call trial,main $1 - $2 $(fold) 100,$3))
trial = printf '%s\t%s\n' $(OUT)/analyses.csv $(call quote,$(strip $1 $2));
experiments = { $1 } | sweep $(OUT)/shards 'DEAL="$(DEAL)" SEED=$(SEED) bash "$$2" "$$1" $$PART' \
    $(OUT)/cases.csv $(HERE)experiment | pick > $@

$(OUT)/surrogate.csv: $(OUT)/analyses.csv $(OUT)/cases.csv
	echo "Training a surrogate for each fold" >&2
	$(call experiments,$(call folds,surrogate,recording,$(TRAIN) $(SURROGATE_INPUTS)) \
	    $(call trial,main surrogate - row 1 100,$(TRAIN) $(SURROGATE_INPUTS)))

# These read predictions. In SCORE, $1 names the groups, and the logarithms' scores come first.
only = pick --where $1 2>/dev/null
SCORE = score --truth midr --pred midr_pred --bounds --by $1
define SCORES
tee $@.rows | $(SCORE) --log --prefix ln_ | pick --columns $1,ln_n,ln_r2,ln_error_sd,ln_coverage \
    | sed '1s/ln_n/n/; 1s/ln_coverage/coverage/' > $@.logs
$(SCORE) < $@.rows | pick --columns r2,pearson2,mse,rsr,pbias,r2_rating,rsr_rating,pbias_rating | paste -d, $@.logs - > $@
rm $@.rows $@.logs
endef
capacities = ida --im pga_g --edp $1 --by $2 2>/dev/null
probabilities = $(capacities) | fragility-fit --by $2 --resamples 0 --at $(LEVELS) 2>/dev/null
# $(call against,FILE,GROUPS,COMMAND,COLUMNS,COLUMN): COMMAND's rows by analysis and by surrogate.
against = paste -d, <($(call $3,midr,$2) < $1 | pick --columns $2,$4,$(call $5,midr) | sed '1s/[^,]*$$/truth/') \
    <($(call $3,midr_pred,$2) < $1 | pick --columns $(call $5,midr_pred) | sed '1s/.*/pred/')
curves = { $(probabilities); }
fractiles = $(capacities) --fractiles
same = $1
probability = probability
MAD = $(call against,$1,$2,curves,frame$(comma)limit,probability) \
    | score --truth truth --pred pred --by $2,frame,limit 2>/dev/null | pick --columns $2,frame,limit,mae | sed '1s/mae/mad/'
FRACTILE_ERROR = $(call against,$1,$2,fractiles,frame$(comma)fractile,same) \
    | score --truth truth --pred pred --by $2,frame,fractile 2>/dev/null | pick --columns $2,frame,fractile,mape \
    | sed '1s/mape/error_percent/'

$(OUT)/scores.csv: $(OUT)/surrogate.csv
	$(call only,rows=test) < $< | $(call SCORES,model$(comma)split)
$(OUT)/predicted.csv: $(OUT)/surrogate.csv
	$(call only,rows=test$(comma)split=recording) < $< > $@
$(OUT)/case-predictions.csv: $(OUT)/surrogate.csv
	$(call only,rows=case$(comma)split=recording) < $< > $@
$(OUT)/fragility.csv: $(OUT)/case-predictions.csv
	for edp in midr midr_pred; do ida --im pga_g --edp $$edp < $<; done | fragility-fit --seed $(SEED) > $@
$(OUT)/mad.csv: $(OUT)/case-predictions.csv
	$(call MAD,$<,model) > $@
$(OUT)/pca.csv: $(OUT)/analyses.csv
	pca-fit --columns $(FEATURES) < $< > $@

$(OUT)/summary.txt: $(OUT)/scores.csv $(OUT)/fragility.csv $(OUT)/mad.csv
	{ printf '\nRandom frames, by status\n'
	  pick --columns status,midr < $(OUT)/analyses.csv | table -v by=1 -v summary=count | tail -n +2
	  printf '\nSurrogate of peak storey drift; split by recording, both frames and recordings are unseen\n'
	  pick --columns split,n,ln_r2,ln_error_sd,coverage,r2,rsr,pbias < $(OUT)/scores.csv | table
	  printf '\nFragility in PGA (g) under unseen recordings; midr by analysis, midr_pred by surrogate\n'
	  pick --columns frame,limit,edp,median,beta,n,n_censored < $(OUT)/fragility.csv \
	      | { IFS= read -r header; echo "$$header"; sort -s -t, -k1,1; } | table
	  printf '\nMean absolute difference between those curves\n'
	  pick --columns frame,limit,mad < $(OUT)/mad.csv | table
	  echo; } > $@

include $(HERE)paper.mk

$(OUT)/ida.svg: $(OUT)/case-predictions.csv
$(OUT)/fragility.svg: $(OUT)/fragility.csv
$(OUT)/predicted.svg: $(OUT)/predicted.csv
$(OUT)/scree.svg: $(OUT)/pca.csv
$(OUT)/loss.svg: $(OUT)/loss.csv
$(OUT)/correlation.svg: $(OUT)/analyses.csv
$(OUT)/correlation.svg: COLUMNS_DRAWN := --y $(FEATURES),midr
$(OUT)/loss.csv: $(OUT)/drift.model ;
$(CHARTS):
	chart $(basename $(@F)) $(COLUMNS_DRAWN) < $< > $@
