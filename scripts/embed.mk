# A script or style becomes the bytes of a C array, so the build needs no Node:
#     static const char controls_js[] = {
#     #include "src/render/html/controls.js.inc"
#     };
EMBEDDED := $(patsubst %,$(BUILD)/%.inc,$(wildcard src/*/*.js src/*/*.mjs src/*/*/*.js src/*/*/*.css))

$(BUILD)/%.inc: %
	@mkdir -p $(@D)
	@{ od -An -v -tx1 $< | sed "s/ \([0-9a-f][0-9a-f]\)/'\\\\x\1',/g"; echo 0; } >$@

$(LIBRARY_OBJECTS) $(CLI_OBJECTS): | $(EMBEDDED)
