# Part of the top Makefile. The benchmark is built afresh each time, since peers come and go.

BENCH_SOURCES = $(filter-out %/box2d.c %/chipmunk.c,$(wildcard tests/bench/*.c))

BENCH_BOX2D = $(if $(BOX2D_PREFIX),-DHAVE_BOX2D tests/bench/box2d.c \
	-isystem "$(BOX2D_PREFIX)/include" -L"$(BOX2D_PREFIX)/lib" -L"$(BOX2D_PREFIX)/lib64" \
	-Xlinker -rpath -Xlinker "$(BOX2D_PREFIX)/lib" -lbox2d)

BENCH_CHIPMUNK = $(shell $(CC) $(CPPFLAGS) -E -include chipmunk/chipmunk.h -x c /dev/null \
	>/dev/null 2>&1 && echo -DHAVE_CHIPMUNK tests/bench/chipmunk.c -lchipmunk)

bench: $(BUILD)/bench
	@[ -n "$(BOX2D_PREFIX)" ] || echo "bench: to include Box2D 3.2, set BOX2D_PREFIX" >&2
	@[ -n "$(BENCH_CHIPMUNK)" ] || echo "bench: to include Chipmunk, install libchipmunk-dev" >&2
	@$(BUILD)/bench $(ONLY)

$(BUILD)/bench: $(BUILD)/libphys2d.a ALWAYS
	@[ -z "$(BOX2D_PREFIX)" ] || [ -f "$(BOX2D_PREFIX)/include/box2d/id.h" ] || { \
		echo "bench: no Box2D 3 in $(BOX2D_PREFIX); name the folder above include/box2d" >&2; \
		exit 1; }
	@$(CC) $(ALL_FLAGS) $(LDFLAGS) -o $@ \
		-DCOMPILER="\"$$($(CC) --version | head -n 1), $(CFLAGS)\"" \
		$(BENCH_SOURCES) $(BENCH_BOX2D) $(BENCH_CHIPMUNK) $< $(LIBS)
