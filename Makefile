# make          builds build/hotspan and the libraries, and installs nothing
# make demo     sets up, builds, and reports on a real recording
# make test     sets up, builds, and runs the tests
#
# Switches:  BUILD=dir  CC=clang  SANITIZE=address,undefined  PORTABLE=1  ISAL=0  WERROR=1

BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
OBJCOPY ?= objcopy
JOBS = $(if $(findstring -j,$(MAKEFLAGS)),,-j$(shell nproc 2>/dev/null || sysctl -n hw.ncpu))

# What is built for: Darwin, Windows, or else a system like Linux.
ifndef SYSTEM
SYSTEM := $(shell uname -s)
endif

VERSION := $(shell sed -n 's/^\#define HOTSPAN_VERSION "\(.*\)"/\1/p' include/hotspan.h)
LEFT_OUT := %_windows.c src/record/without_record.c src/server/without_view.c
PROGRAM := $(BUILD)/hotspan

ifeq ($(SYSTEM),Darwin)
SHARED := libhotspan.dylib
SONAME := libhotspan.0.dylib
SHARED_FILE := libhotspan.$(VERSION).dylib
SHARED_FLAGS := -dynamiclib -Wl,-install_name,@rpath/$(SONAME) -Wl,-current_version,$(VERSION)
# Apple's ld -r does this by itself.
LOCALIZE := :
ifndef HOMEBREW_PREFIX
HOMEBREW_PREFIX := $(shell brew --prefix 2>/dev/null)
endif
# Homebrew keeps its SQLite apart, since macOS has an older one.
LIBRARY_ROOTS ?= $(if $(HOMEBREW_PREFIX),$(HOMEBREW_PREFIX)/opt/sqlite $(HOMEBREW_PREFIX))
else
SHARED := libhotspan.so
SONAME := libhotspan.so.0
SHARED_FILE := libhotspan.so.$(VERSION)
SHARED_FLAGS := -shared -Wl,-soname,$(SONAME)
LOCALIZE := $(OBJCOPY) --localize-hidden
endif

ifeq ($(SYSTEM),Windows)
LEFT_OUT := %_posix.c $(filter-out %/command.c %/without_record.c %/without_view.c,$(wildcard src/record/*.c \
    src/server/*.c))
PROGRAM := $(BUILD)/hotspan.exe
endif

ISAL ?= $(shell $(PKG_CONFIG) --exists libisal 2>/dev/null && echo 1)
if_set = $(if $(filter 1,$(1)),$(2))

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wno-missing-field-initializers $(call if_set,$(WERROR),-Werror)
DEFINES := -std=c11 -D_GNU_SOURCE -Iinclude -Isrc -I$(BUILD) $(LIBRARY_ROOTS:%=-isystem %/include) \
	$(call if_set,$(ISAL),-DHAVE_ISAL) $(call if_set,$(PORTABLE),-DHOTSPAN_PORTABLE)
SANITIZERS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all)
COMPILE = $(CC) $(DEFINES) $(WARNINGS) -pthread -fPIC -fvisibility=hidden $(SANITIZERS) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) -pthread $(SANITIZERS) $(CFLAGS) $(LIBRARY_ROOTS:%=-L%/lib) $(LDFLAGS)
LIBRARY_LIBS := $(call if_set,$(ISAL),-lisal) -lzstd -lsqlite3 -lpcre2-8 -lz -lm
LIBS := -levent $(LIBRARY_LIBS)

objects_of = $(patsubst %.c,$(BUILD)/%.o,$(1))
CLI_SOURCES := $(wildcard src/cli/*.c src/record/*.c src/server/*.c src/mcp/*.c src/terminal/*.c) \
    src/base/system_signals_posix.c
LIBRARY_OBJECTS := $(call objects_of,$(filter-out $(CLI_SOURCES) $(LEFT_OUT),$(wildcard src/*/*.c src/*/*/*.c \
    src/*/*/*/*.c)))
CLI_OBJECTS := $(call objects_of,$(filter-out src/cli/main.c $(LEFT_OUT),$(CLI_SOURCES)))

PROGRAM_OBJECTS := $(BUILD)/src/cli/main.o $(CLI_OBJECTS) $(LIBRARY_OBJECTS)

.PHONY: all objects demo clean FORCE
.DELETE_ON_ERROR:

all: $(PROGRAM) $(BUILD)/libhotspan.a $(BUILD)/$(SHARED)

objects: $(PROGRAM_OBJECTS)

# Changes only when the flags do, so that switching them rebuilds everything.
$(BUILD)/flags: FORCE
	@mkdir -p $(@D)
	@echo '$(COMPILE) $(LIBS)' | cmp -s - $@ || echo '$(COMPILE) $(LIBS)' >$@

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(COMPILE) -MMD -MP -c $< -o $@

$(PROGRAM): $(PROGRAM_OBJECTS)
	@echo "  LD $@"
	@$(LINK) $^ $(LIBS) -o $@

# One object whose inner names are local, so that they cannot clash with a program's own.
$(BUILD)/libhotspan.a: $(LIBRARY_OBJECTS)
	@echo "  AR $@"
	@$(CC) -r -nostdlib $^ -o $(BUILD)/libhotspan.o
	@$(LOCALIZE) $(BUILD)/libhotspan.o
	@rm -f $@ && $(AR) rcs $@ $(BUILD)/libhotspan.o

$(BUILD)/$(SHARED): $(LIBRARY_OBJECTS)
	@echo "  LD $@"
	@$(LINK) $(SHARED_FLAGS) $^ $(LIBRARY_LIBS) -o $(BUILD)/$(SHARED_FILE)
	@ln -sf $(SHARED_FILE) $(BUILD)/$(SONAME)
	@ln -sf $(SONAME) $@

# A second make, since what was just installed changes how to build.
demo:
	@scripts/setup.sh build
	@$(MAKE) --no-print-directory $(JOBS) $(PROGRAM)
	$(PROGRAM) testdata/recorded/vscode-startup.json.gz

clean:
	rm -rf $(BUILD)

-include $(wildcard scripts/*.mk tests/*.mk $(foreach top,src tests scripts,$(BUILD)/$(top)/*/*.d \
    $(BUILD)/$(top)/*/*/*.d $(BUILD)/$(top)/*/*/*/*.d))
