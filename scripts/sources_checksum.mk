# An index is used only by a build of the sources that wrote it, so its layout needs no version.
CHECKSUMMED := $(sort $(wildcard include/*.h src/*/*.[ch] src/*/*/*.[ch] src/*/*/*/*.[ch]))

$(BUILD)/sources_checksum.inc: $(CHECKSUMMED)
	@mkdir -p $(@D)
	@cat $^ | cksum | sed 's/.*/"&"/' >$@

$(BUILD)/src/index/stamp.o: $(BUILD)/sources_checksum.inc
