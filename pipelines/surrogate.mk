# What the surrogate of drift learns from: see quakepipe-surrogate(7).
CAPACITY := stories,t1,t1_cracked,t1_secant,yield_sa_g,yield_midr,concentration,drift_level,sliding,straining
SPECTRAL := est_linear,est_secant,est_longer,est_longest
YIELDING := est_midr,est_first_mode,est_roof,est_other_side,est_base,est_middle,est_top,est_higher
ESTIMATES := $(CAPACITY),$(SPECTRAL),$(YIELDING)
logs = --inputs $1$(if $2,$(comma)$2) --log $1,midr
SURROGATE_INPUTS = $(call logs,$(ESTIMATES),strength_left)
