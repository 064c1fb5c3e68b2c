# make windows    builds build/windows/hotspan.exe and the DLLs beside it; needs Debian and micromamba

.PHONY: windows

WINDOWS := $(BUILD)/windows
WINDOWS_ROOT := $(WINDOWS)/libraries/Library
WINDOWS_ISAL := $(WINDOWS)/isal
WINDOWS_DLLS := $(addprefix $(WINDOWS)/,pcre2-8.dll sqlite3.dll zstd.dll)

windows:
	@scripts/conda.sh $(WINDOWS)/libraries --platform=win-64 pcre2 libsqlite zstd
	@scripts/setup.sh make gcc-mingw-w64-x86-64-win32 libz-mingw-w64-dev libjsmn-dev libxxhash-dev
	@cp -p /usr/include/jsmn.h /usr/include/xxhash.h $(WINDOWS_ROOT)/include
	@cp LICENSE docs/notices.txt $(WINDOWS)
	@$(MAKE) --no-print-directory $(WINDOWS_DLLS) $(WINDOWS_ISAL)/libisal.a
	@$(MAKE) --no-print-directory $(JOBS) SYSTEM=Windows BUILD=$(WINDOWS) CC=x86_64-w64-mingw32-gcc-win32 \
		ISAL=1 LIBRARY_ROOTS=$(WINDOWS_ROOT) CPPFLAGS='-D_WIN32_WINNT=0x0A00 -isystem $(WINDOWS_ISAL)' \
		LDFLAGS='-static -s' LIBS='$(WINDOWS_DLLS) $(WINDOWS_ISAL)/libisal.a -lz' $(WINDOWS)/hotspan.exe

$(WINDOWS_ISAL)/libisal.a: scripts/isal.sh
	@scripts/isal.sh $(@D) windows

# These take memcpy() and a few like it from Visual C++'s runtime, which is neither free nor part of
# Windows. ucrtbase.dll is part of it and has them all, so the copies import from there.
$(WINDOWS_DLLS): $(WINDOWS)/%: $(WINDOWS_ROOT)/bin/%
	@LC_ALL=C sed 's/VCRUNTIME140\.dll/ucrtbase.dll\x00\x00\x00\x00/' $< >$@
