# make npm    packs into build/npm the package hotspan, and one for each platform that it can build

.PHONY: npm

# A second make, since what was just installed changes how to build.
npm:
	@command -v npm >/dev/null || { echo 'make npm needs Node and npm on the PATH' >&2; exit 1; }
	@scripts/setup.sh build
	@$(MAKE) --no-print-directory $(JOBS) static
	@if command -v dpkg-query >/dev/null && command -v micromamba >/dev/null; then \
		$(MAKE) --no-print-directory windows && \
		node scripts/npm/pack.mjs $(BUILD)/npm $(VERSION) $(BUILD)/hotspan-static $(WINDOWS)/hotspan.exe $(WINDOWS_DLLS); \
	else \
		echo 'make npm: Windows is left out, since its build needs Debian and micromamba' >&2; \
		node scripts/npm/pack.mjs $(BUILD)/npm $(VERSION) $(BUILD)/hotspan-static; \
	fi
