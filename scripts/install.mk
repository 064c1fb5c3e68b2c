# make install    installs under PREFIX (/usr/local), staged under DESTDIR; make uninstall undoes it
# make manual     writes the man page and the completions into build/manual
# make dist       packs the last commit as a source archive
# make deb        builds a Debian package
# make static     builds build/hotspan-static, which needs no library at run time

.PHONY: install uninstall manual dist deb static

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
DOCDIR ?= $(DATADIR)/doc/hotspan
BASHDIR ?= $(DATADIR)/bash-completion/completions
ZSHDIR ?= $(DATADIR)/zsh/site-functions
FISHDIR ?= $(DATADIR)/fish/vendor_completions.d

# macOS has no cache of libraries; a program finds this one by a path that it carries.
ifeq ($(SYSTEM),Darwin)
LDCONFIG ?= true
PC_RPATH = -Wl,-rpath,"$${libdir}" $(nothing)
endif
LDCONFIG ?= ldconfig

MANUAL := $(addprefix $(BUILD)/manual/hotspan.,1 bash zsh fish)
DOCUMENTS := $(wildcard README.md SKILL.md CHANGELOG.md LICENSE docs/*.* docs/*/*.*)

manual: $(MANUAL)

# So that `make && sudo make install` builds nothing as root.
all: manual

$(BUILD)/manual/generate: $(call objects_of,$(wildcard scripts/manual/*.c)) $(CLI_OBJECTS) $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	@echo "  LD $@"
	@$(LINK) $^ $(LIBS) -o $@

$(MANUAL): $(BUILD)/manual/generate
	@$(EMULATOR) $< $(@F) >$@

# Calls $(1) with the mode, the source and the destination of each file that is installed.
define each_installed
$(call $(1),755,$(BUILD)/hotspan,$(BINDIR)/hotspan)
$(call $(1),644,$(BUILD)/libhotspan.a,$(LIBDIR)/libhotspan.a)
$(call $(1),644,$(BUILD)/$(SHARED_FILE),$(LIBDIR)/$(SHARED_FILE))
$(call $(1),644,include/hotspan.h,$(INCLUDEDIR)/hotspan.h)
$(call $(1),644,$(BUILD)/manual/hotspan.1,$(MANDIR)/man1/hotspan.1)
$(call $(1),644,$(BUILD)/manual/hotspan.bash,$(BASHDIR)/hotspan)
$(call $(1),644,$(BUILD)/manual/hotspan.zsh,$(ZSHDIR)/_hotspan)
$(call $(1),644,$(BUILD)/manual/hotspan.fish,$(FISHDIR)/hotspan.fish)
$(foreach file,$(DOCUMENTS),$(call $(1),644,$(file),$(DOCDIR)/$(file))$(newline))
endef

define newline


endef
install_file = @install -d "$$(dirname '$(DESTDIR)$(3)')" && install -m $(1) $(2) '$(DESTDIR)$(3)'
remove_file = @rm -f '$(DESTDIR)$(3)'
PC_FILE = $(DESTDIR)$(LIBDIR)/pkgconfig/hotspan.pc

# Only root can refresh the loader's cache, and a staged installation must not.
refresh_loader = @if [ -z '$(DESTDIR)' ] && [ "$$(id -u)" = 0 ]; then PATH="$$PATH:/sbin" $(LDCONFIG); fi

install: all
	$(call each_installed,install_file)
	@ln -sf $(SHARED_FILE) '$(DESTDIR)$(LIBDIR)/$(SONAME)'
	@ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/$(SHARED)'
	@install -d '$(DESTDIR)$(LIBDIR)/pkgconfig'
	@printf '%s\n' 'prefix=$(PREFIX)' 'libdir=$(LIBDIR)' 'includedir=$(INCLUDEDIR)' '' 'Name: hotspan' \
		'Description: Reads V8 CPU profiles and Trace Event files of any size' 'Version: $(VERSION)' \
		'Cflags: -I"$${includedir}"' 'Libs: -L"$${libdir}" $(PC_RPATH)-lhotspan' \
		'Libs.private: $(strip $(LIBRARY_ROOTS:%=-L%/lib) $(LIBRARY_LIBS)) -pthread' >'$(PC_FILE)'
	@chmod 644 '$(PC_FILE)'
	$(refresh_loader)
	@echo 'installed $(DESTDIR)$(BINDIR)/hotspan, the libraries and the manual'

uninstall:
	$(call each_installed,remove_file)
	@rm -f '$(DESTDIR)$(LIBDIR)/$(SONAME)' '$(DESTDIR)$(LIBDIR)/$(SHARED)' '$(PC_FILE)'
	@if [ -d '$(DESTDIR)$(DOCDIR)' ]; then find '$(DESTDIR)$(DOCDIR)' -depth -type d -empty -delete; fi
	$(refresh_loader)
	@echo 'removed hotspan from $(DESTDIR)$(PREFIX)'

dist:
	@test -e .git || { echo 'make dist packs a commit, so it needs a git checkout' >&2; exit 1; }
	@git diff --quiet HEAD || echo 'make dist: changes that are not committed are left out' >&2
	@mkdir -p $(BUILD)
	git archive --prefix=hotspan-$(VERSION)/ -o $(BUILD)/hotspan-$(VERSION).tar.gz HEAD

deb: all
	@rm -rf $(BUILD)/deb
	@$(MAKE) --no-print-directory install DESTDIR='$(abspath $(BUILD))/deb/debian/hotspan' PREFIX=/usr \
		LIBDIR="/usr/lib/$$($(CC) -print-multiarch)" ZSHDIR=/usr/share/zsh/vendor-completions >/dev/null
	@scripts/deb.sh $(BUILD) $(VERSION)

archive_of = $(firstword $(wildcard $(LIBRARY_ROOTS:%=%/lib/lib$(1).a)) \
	$(filter /%,$(shell $(CC) -print-file-name=lib$(1).a)))

# Debian has ISA-L only as a shared library, so there its archive is built first.
OWN_ISAL := $(BUILD)/isal/libisal.a
MISSING_ISAL := $(if $(call archive_of,isal),,$(call if_set,$(ISAL),$(OWN_ISAL)))
STATIC_LIBS = $(if $(MISSING_ISAL),$(filter-out -lisal,$(LIBS)),$(LIBS))

$(OWN_ISAL): scripts/isal.sh
	@scripts/isal.sh $(@D)

# macOS has no static C library, so there only Homebrew's libraries go in.
ifeq ($(SYSTEM),Darwin)
STATIC_FLAGS = $(foreach flag,$(STATIC_LIBS),$(or $(call archive_of,$(flag:-l%=%)),$(flag))) -Wl,-S,-x
else
# SQLite can load extensions and libevent can look up hosts, and hotspan asks for neither. This keeps glibc's loader out.
NEVER_CALLED := dlopen getaddrinfo getprotobynumber getservbyname
STATIC_FLAGS = -static -s $(STATIC_LIBS) $(foreach name,$(NEVER_CALLED),-Wl,--wrap=$(name),--defsym=__wrap_$(name)=abort)
endif

static: $(BUILD)/hotspan-static

$(BUILD)/hotspan-static: $(PROGRAM_OBJECTS) $(MISSING_ISAL)
	@echo "  LD $@"
	@$(LINK) $^ $(STATIC_FLAGS) -o $@
