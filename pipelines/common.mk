# Rules that every study shares: see quakepipe-studies(7).
PIPELINES := $(abspath $(dir $(lastword $(MAKEFILE_LIST))))
ROOT := $(dir $(PIPELINES))
BIN ?= $(ROOT)build/bin
OUT ?= results
SEED ?= 1
SYNTHETIC ?= 0

# Paths that users give reach the shell as variables, never as text of a command.
export PATH := $(BIN):$(PIPELINES)/tools:$(PATH)
export SAMPLES := $(ROOT)sample-data
export RECORDS READ OUT SEED
export LC_ALL := C
export OPENBLAS_NUM_THREADS := 1

SHELL := bash
.SHELLFLAGS := -euo pipefail -c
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

# Changes only when a variable in SETTINGS, a file in INPUTS or the filters' version does.
$(OUT)/settings.txt: FORCE
	{ pair --version; \
	  printf '%s\n' $(foreach name,SEED $(SETTINGS),$(call quote,$(name)=$(value $(name)))); \
	  $(foreach name,$(INPUTS),[ -z "$${$(name):-}" ] || sha256sum -- "$$$(name)";) } | if-changed $@

# A line for each motion's file: its shard, its checksum and its name.
$(OUT)/motions.tsv: FORCE
	gather-motions $(OUT)/motions "$${RECORDS:-$$SAMPLES/records}" $(SYNTHETIC) | if-changed $@

SHARDS = cut -f1 $(OUT)/motions.tsv
MOTIONS = $(SHARDS) | xargs cat

clean:
	rm -rf $(OUT)
