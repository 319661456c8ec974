# Rules that every study shares: see quakepipe-studies(7).
PIPELINES := $(abspath $(dir $(lastword $(MAKEFILE_LIST))))
ROOT := $(dir $(PIPELINES))
# The filters of a checkout, of the package, or of make install.
BIN ?= $(abspath $(dir $(firstword $(wildcard $(addprefix $(ROOT),build/bin/nltha ../../libexec/quakepipe/bin/nltha ../../bin/nltha)))))
OUT ?= results
SEED ?= 1
SYNTHETIC ?= 0

# Paths that users give reach the shell as variables, never as text of a command.
export PATH := $(BIN):$(PIPELINES)/tools:$(PATH)
export SAMPLES := $(ROOT)sample-data
export RECORDS READ OUT SEED WORKERS JOBS
export LC_ALL := C
export OPENBLAS_NUM_THREADS := 1

ifeq ($(wildcard $(BIN)/nltha),)
$(error the filters are not built; run make in $(ROOT))
endif

# What a crash left half written is made again.
UNFINISHED := $(wildcard $(OUT)/*.unfinished $(OUT)/*/*.unfinished)
ifneq ($(UNFINISHED),)
ifeq ($(shell flock -nE 75 $(OUT)/.lock true 2>/dev/null; echo $$?),75)
$(error another make is at work in $(OUT); wait for it, or stop it)
endif
$(shell for mark in $(UNFINISHED); do [ ! -e $$mark ] || rm -f $${mark%.unfinished} $$mark; done)
endif
SHELL := $(PIPELINES)/tools/recipe
.SHELLFLAGS = $(patsubst ./%,%,$(OUT)):$@
.ONESHELL:
MAKEFLAGS += --silent --no-builtin-rules --no-print-directory
# Each sweep and each training already uses every core.
.NOTPARALLEL:
.DELETE_ON_ERROR:
.SECONDARY:
.DEFAULT_GOAL := all
.PHONY: all clean FORCE

comma := ,
space := $(subst ,, )
# $(call list,a b c) is a,b,c.
list = $(subst $(space),$(comma),$(strip $1))
# $(call quote,TEXT): one word for the shell.
quote = '$(subst ','\'',$1)'

# Changes only when a variable in SETTINGS, a file in INPUTS, the rules or a version does.
$(OUT)/settings.txt: FORCE
	{ pair --version; \
	  echo "rules $$(cat $(filter $(PIPELINES)/%,$(abspath $(MAKEFILE_LIST))) | sha256sum | cut -c1-64)"; \
	  printf '%s\n' $(foreach name,SEED $(SETTINGS),$(call quote,$(name)=$($(name)))); \
	  $(foreach name,$(INPUTS),[ -z "$${$(name):-}" ] || echo "$(name) $$(sha256sum < "$$$(name)" | cut -c1-64)";) } | if-changed $@

# A line for each motion's file: its shard, its checksum and its name.
$(OUT)/motions.tsv: FORCE
	gather-motions $(OUT)/motions "$${RECORDS:-$$SAMPLES/records}" $(SYNTHETIC) | if-changed $@

SHARDS = cut -f1 $(OUT)/motions.tsv
MOTIONS = $(SHARDS) | xargs cat

clean:
	rm -rf $(OUT)
