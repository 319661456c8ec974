# The paper's two networks, its sweeps and its tables, with its figures beside ours.
FEATURES := stories,bays,bay_width,story_height,first_height,col_depth,col_width,col_rho,beam_depth,beam_width,beam_rho
FEATURES := $(FEATURES),pga_g,pgv,pgd,ecum,arias,cav,sa_g

# $(call network,WIDTH,DEPTH)
network = --model mlp --inputs $(FEATURES) --epochs $(EPOCHS) --patience 10 \
    --layers $(call list,$(foreach layer,$(shell seq $2),$1))
# $(call ANN,WIDTH,DEPTH,COMPONENTS), each the paper's where it is empty.
ANN = $(call network,$(or $1,90),$(or $2,7))
PCA-ANN = $(call network,$(or $1,70),$(or $2,4)) --pca $(or $3,$(COMPONENTS))
both = $(foreach model,ANN PCA-ANN,$(call $1,$(model)))

cross_validation = $(foreach split,row recording,$(call folds,$1,$(split),$(call $1,,,)))
by_size = $(foreach share,25 50 75 100,$(call trial,data $1 $(share) row 1 $(share),$(call $1,,,)))
by_width = $(foreach n,$(sort $(WIDTH_SWEEP) 70 90),$(call trial,width $1 $n row 1 100,$(call $1,$n,4,)))
by_depth = $(foreach n,$(sort $(DEPTH_SWEEP) 4 7),$(call trial,depth $1 $n row 1 100,$(call $1,70,$n,)))
by_activation = $(foreach f,relu tanh sigmoid,$(call trial,activation PCA-ANN $f row 1 100,$(call PCA-ANN,,,) --activation $f))
by_components = $(foreach n,$(sort $(COMPONENT_SWEEP) $(COMPONENTS)),$(call trial,components PCA-ANN $n row 1 100,$(call PCA-ANN,,,$n)))

# What each addition to the paper's inputs is worth, on the recordings that validate.
SHAKING := pga_g,pgv,cav,d5_95
step = $(call trial,inputs surrogate $1 recording 1 100,$2)
lone = --model mlp --members 1 --epochs $(EPOCHS) $(call logs,$1,$2)
by_inputs = $(call step,1-logarithms,$(call lone,$(FEATURES))) \
    $(call step,2-average-sa-and-duration,$(call lone,$(FEATURES)$(comma)t1$(comma)sa_avg_g$(comma)d5_95)) \
    $(call step,3-pushover,$(call lone,$(CAPACITY)$(comma)$(SHAKING)$(comma)sa_g$(comma)sa_avg_g,strength_left)) \
    $(call step,4-linear-drift-and-spectral-shape,$(call lone,$(CAPACITY)$(comma)$(SHAKING)$(comma)$(SPECTRAL),strength_left)) \
    $(call step,5-yielding-oscillators,--model mlp --members 1 $(SURROGATE_INPUTS)) \
    $(call step,6-ensemble,--model mlp --members 4 $(SURROGATE_INPUTS)) \
    $(call step,5-and-measures-of-shaking,--model mlp --members 1 $(call logs,$(ESTIMATES)$(comma)$(SHAKING),strength_left)) \
    $(call step,7-xgb-instead,--model xgb $(SURROGATE_INPUTS))

PAPER := $(OUT)/paper
SWEEPS := width depth components data
paper: all $(PAPER)/summary.txt $(addprefix $(PAPER)/,$(addsuffix .svg,$(SWEEPS) ida fragility predicted))
	cat $(PAPER)/summary.txt

$(PAPER)/networks.csv: $(OUT)/analyses.csv $(OUT)/cases.csv
	echo "Training the paper's networks" >&2
	$(call experiments,$(foreach each,cross_validation by_size by_width by_depth,$(call both,$(each))) \
	    $(by_activation) $(by_components) $(by_inputs))

$(PAPER)/scores.csv: $(PAPER)/networks.csv $(OUT)/surrogate.csv
	cat $^ | $(call only,study=main$(comma)rows=test) | $(call SCORES,model$(comma)split)
$(PAPER)/folds.csv: $(PAPER)/networks.csv
	$(call only,study=main$(comma)rows=test) < $< | $(call SCORES,model$(comma)split$(comma)fold)
$(PAPER)/sweeps.csv: $(PAPER)/networks.csv
	$(call only,rows=valid) < $< | grep -v ',main,' | $(call SCORES,study$(comma)model$(comma)setting)
$(PAPER)/cases.csv: $(PAPER)/networks.csv $(OUT)/surrogate.csv
	cat $^ | $(call only,study=main$(comma)rows=case) > $@
$(PAPER)/sized-cases.csv: $(PAPER)/networks.csv
	$(call only,study=data$(comma)rows=case) < $< > $@
$(PAPER)/case-scores.csv: $(PAPER)/sized-cases.csv
	cat $< | $(call SCORES,model$(comma)setting$(comma)frame)
$(PAPER)/sized-fractiles.csv: $(PAPER)/sized-cases.csv
	$(call FRACTILE_ERROR,$<,model$(comma)setting) > $@
$(PAPER)/fractiles.csv: $(PAPER)/cases.csv
	$(call FRACTILE_ERROR,$<,model$(comma)split) > $@
$(PAPER)/mad.csv: $(PAPER)/cases.csv
	$(call MAD,$<,model$(comma)split) > $@

published = pair --on $(subst $(space),$(comma),$2) $(HERE)published/$1.csv 2>/dev/null | table
$(PAPER)/summary.txt: $(addprefix $(PAPER)/,scores.csv folds.csv sweeps.csv case-scores.csv sized-fractiles.csv fractiles.csv mad.csv) $(OUT)/pca.csv
	{ printf 'Principal components\n'
	  pick --columns component,eigenvalue,cumulative_share < $(OUT)/pca.csv | $(call published,components,component)
	  printf '\nTest scores over all folds\n'
	  cat $(PAPER)/scores.csv | $(call published,scores,model split)
	  printf '\nMean squared error of PCA-ANN over that of ANN; below 1, PCA helped (the paper: 0.13 by row)\n'
	  pick --columns model,split,mse < $(PAPER)/scores.csv | awk -F, '{ mse[$$1, $$2] = $$3 }
	      $$1 == "PCA-ANN" { printf "  by %s: %.2f\n", $$2, $$3 / mse["ANN", $$2] }'
	  printf '\nSweeps, scored on the rows that validate\n'
	  pick --columns study,model,setting,pearson2,mse,ln_r2,ln_error_sd < $(PAPER)/sweeps.csv | table
	  printf '\nCase study, by the percentage of the data that trained; split by row\n'
	  pick --columns model,setting,frame,pearson2,rsr,pbias,r2_rating,rsr_rating,pbias_rating,ln_error_sd \
	      < $(PAPER)/case-scores.csv | $(call published,cases,model setting frame)
	  printf '\nMean relative error of the IDA fractiles\n'
	  cat $(PAPER)/fractiles.csv | $(call published,fractiles,model split frame fractile)
	  printf '\nMean absolute difference of the fragility curves\n'
	  cat $(PAPER)/mad.csv | $(call published,mad,model split frame limit); } > $@

$(SWEEPS:%=$(PAPER)/%.svg): $(PAPER)/%.svg: $(PAPER)/sweeps.csv
	$(call only,study=$*) < $< | pick --columns setting,model,pearson2 | sed '1s/setting/$*/' | sort -sn \
	    | chart lines --x $* --y pearson2 --by model > $@
$(PAPER)/ida.svg: $(PAPER)/cases.csv
	$(call only,split=row) < $< | chart ida --panel model,frame > $@
$(PAPER)/predicted.svg: $(PAPER)/networks.csv
	$(call only,study=main$(comma)rows=test) < $< | chart predicted --panel model,split 2>/dev/null > $@
$(PAPER)/fragility.svg: $(PAPER)/cases.csv
	for edp in midr midr_pred; do $(call only,split=row) < $< | $(call capacities,$$edp,model); done \
	    | fragility-fit --by model --resamples 0 2>/dev/null | chart fragility --panel model,frame > $@
