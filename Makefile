# SPDX-License-Identifier: GPL-2.0
#
# KSRC: a kernel source tree, for the kselftest framework.
# KDIR: a built tree or its headers; only then is the test module built.

# Make and lib.mk pass paths to the shell unquoted: to "make clean", "a b/c" would be "a".
SPECIAL := " \# $$ % & ' ( ) * : ; < > ? [ \ ` { |
unsafe = $(strip $(word 2,x$(1)x) $(filter -%,$(1)) \
	$(foreach c,$(SPECIAL),$(findstring $(c),$(1))))
# check_path WHAT,PATH
check_path = $(if $(call unsafe,$(2)),$(error make cannot use $(1), '$(2)': \
	it starts with a dash, or has white space or one of $(SPECIAL)))

$(foreach v,OUTPUT INSTALL_PATH KSRC KDIR,$(call check_path,$(v),$(value $(v))))
ifeq ($(OUTPUT),)
$(call check_path,this directory as OUTPUT,$(CURDIR))
override OUTPUT := $(CURDIR)
endif
$(if $(KDIR),$(call check_path,OUTPUT,$(abspath $(OUTPUT))))

ifneq ($(and $(if $(KSRC),,yes),$(wildcard ../lib.mk)),)
KSFT_DIR := ..
else
KSFT_ROOT := $(shell KSRC='$(KSRC)' scripts/framework.sh)
KSFT_DIR := $(or $(KSFT_ROOT),$(error no kselftest framework))/tools/testing/selftests
endif
$(call check_path,the kselftest framework,$(KSFT_DIR))
$(call check_path,the kselftest framework,$(realpath $(KSFT_DIR)))

# The folders of cases/, in the order in which they run. The last three have disruptive cases.
AREAS := base probe clockid precise hybrid sample branch count notify trace pmu core aux
AREAS += sequence law settings fix

TEST_GEN_PROGS := $(patsubst probe_test,perf_probe_test,$(AREAS:=_test))
TEST_GEN_PROGS := $(patsubst precise_test,precise_ip_test,$(TEST_GEN_PROGS))
TEST_GEN_FILES := $(if $(KDIR),probe_pmu.ko)
TEST_PROGS_EXTENDED := run.sh

CFLAGS += -Wall -Wextra $(OPTIMIZE) -fno-omit-frame-pointer -pthread -pipe
CFLAGS += -D_GNU_SOURCE= -D_FILE_OFFSET_BITS=64 -iquote . -I$(selfdir) $(KHDR_INCLUDES)

include $(KSFT_DIR)/lib.mk

objects = $(patsubst %.c,$(OUTPUT)/obj/%.o,$(sort $(wildcard $(1))))

# The dependency files name OUTPUT as a variable, so they hold however it is spelled.
$(OUTPUT)/obj/%.o: %.c Makefile
	$(call msg,CC,,$@)
	$(Q)$(COMPILE.c) -MMD -MP -MT '$$(OUTPUT)/obj/$*.o' $< -o $@

SOURCES := $(wildcard cases/*/*.c lib/*/*.c report/*.c)
OBJECTS := $(call objects,$(SOURCES))
OBJECT_DIRS := $(sort $(dir $(OBJECTS)))
include $(wildcard $(OBJECTS:.o=.d))

all: $(OBJECTS)
$(OBJECTS): | $(OBJECT_DIRS)
$(OBJECT_DIRS):
	$(Q)mkdir -p $@

# Cases spend their time in the kernel, so they get a level that compiles fast.
OPTIMIZE := -Og
$(call objects,lib/sys/work.c report/*.c): OPTIMIZE := -O2

# The compiler does not list what the assembler includes.
$(call objects,lib/explain/helpers.c): lib/explain/helpers.inc
$(call objects,lib/sys/known_code.c): lib/sys/known_loop.inc

$(call objects,lib/harness/plan.c): CPPFLAGS += -DAREAS='$(AREAS:%="%",)'

$(OUTPUT)/perf_probe_test: $(OBJECTS)

# The other programs are the same binary, which tells its area by its name.
$(filter-out %/perf_probe_test,$(TEST_GEN_PROGS)): $(OUTPUT)/perf_probe_test
	$(Q)ln -sf perf_probe_test $@

.PHONY: docs
docs: $(OUTPUT)/perf_probe_test
	$< describe config >config
	$< describe features >docs/features.md
	$< describe fixes >docs/fixes.md

MODULE_DIR := $(OUTPUT)/obj/probe_pmu
MODULE_VARIABLES := ARCH CROSS_COMPILE LLVM KCFLAGS $(if $(filter command,$(origin CC)),CC)

# An outer kbuild's variables would send this build into the kernel's own tree.
$(OUTPUT)/probe_pmu.ko: $(wildcard test_modules/*)
	$(Q)mkdir -p $(MODULE_DIR)
	$(Q)ln -sf $(addprefix "$$PWD"/,$^) $(MODULE_DIR)/
	$(Q)env -i PATH="$$PATH" $(MAKE) -C $(KDIR) M=$(abspath $(MODULE_DIR)) \
		$(foreach v,$(MODULE_VARIABLES),$(if $($(v)),$(v)='$(subst ','\'',$($(v)))')) \
		CONFIG_DEBUG_INFO_BTF_MODULES= modules
	$(Q)cp $(MODULE_DIR)/$(@F) $@

# Root would load a module that an earlier install has left.
ifeq ($(KDIR),)
install: remove_installed_module
.PHONY: remove_installed_module
remove_installed_module:
	$(if $(INSTALL_PATH),$(Q)$(RM) $(INSTALL_PATH)/probe_pmu.ko)
endif

# Only what was built: OUTPUT may have an obj/ of the user's own.
override define CLEAN
	$(Q)$(RM) $(OBJECTS) $(OBJECTS:.o=.d) $(OUTPUT)/probe_pmu.ko
	$(Q)$(RM) -r $(MODULE_DIR)
	$(Q)cd $(OUTPUT) && rmdir -p $(sort $(dir $(SOURCES:%=obj/%))) obj 2>/dev/null || true
	$(Q)$(RM) $(TEST_GEN_PROGS) $(TEST_GEN_FILES)
endef
