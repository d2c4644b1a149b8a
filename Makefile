# Needs GNU make.
#
#   make               ./phys2d-tui, ./phys2d, and the library under build/
#   make deps          install the missing packages; put it before run or check
#   make run           build, and play LEVEL
#   make check         the tests; ONLY=word picks by file or name, SUITES=folder builds fewer
#   make fuzz          libFuzzer on the level reader, for FUZZ_SECONDS
#   make bench         speed and quality beside other engines; ONLY=word picks a scene or engine
#   make install       also uninstall, dist and clean

CFLAGS ?= -O2 -g
PREFIX ?= /usr/local
BUILD = build
LEVEL = levels/box.txt

BINDIR = $(PREFIX)/bin
LIBDIR = $(PREFIX)/lib
INCLUDEDIR = $(PREFIX)/include
DATADIR = $(PREFIX)/share
MANDIR = $(DATADIR)/man
LEVELDIR = $(DATADIR)/phys2d/levels
COMPLETIONDIR = $(DATADIR)/bash-completion/completions

VERSION := $(shell sed -n 's/.*define PHYS2D_VERSION "\(.*\)"/\1/p' include/phys2d/base.h)
MAJOR = $(firstword $(subst ., ,$(VERSION)))

WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wundef -Wvla
BASE_FLAGS = -std=c11 -D_XOPEN_SOURCE=700 -Iinclude -Isrc -Itests -pthread -fPIC -fvisibility=hidden
# These follow CFLAGS, because the same bits on every machine depend on them.
EXACT_FLAGS = -fno-fast-math -ffp-contract=off -fno-math-errno
LIBS = -lm -pthread $(LDLIBS)

ifeq ($(shell uname),Darwin)
BASE_FLAGS += -D_DARWIN_C_SOURCE
CURSES_LIBS = -lncurses
SHARED = libphys2d.dylib
SONAME = libphys2d.$(MAJOR).dylib
SHARED_FILE = libphys2d.$(VERSION).dylib
SHARED_FLAGS = -dynamiclib -install_name @rpath/$(SONAME)
else
CURSES_LIBS = $(shell pkg-config --libs ncursesw 2>/dev/null || echo -lncursesw)
SHARED = libphys2d.so
SONAME = $(SHARED).$(MAJOR)
SHARED_FILE = $(SHARED).$(VERSION)
SHARED_FLAGS = -shared -Wl,-soname,$(SONAME)
WRAP_FLAGS = -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc
endif

# A build in another folder keeps its programs there too.
BIN = $(if $(filter build,$(BUILD)),.,$(BUILD))
PROGRAMS = $(BIN)/phys2d $(BIN)/phys2d-tui

objects = $(patsubst %.c,$(BUILD)/%.o,$(sort $(wildcard $(1:%=%/*.c))))
CLI = $(call objects,src/cli)
BATCH = $(call objects,src/batch)
TUI = $(call objects,src/tui src/tui/*)
LIBRARY = $(filter-out $(CLI) $(BATCH) $(TUI),$(call objects,src/* src/*/*))
SUITES = $(filter-out bench fuzz support,$(notdir $(wildcard tests/*)))
TESTS = $(call objects,$(SUITES:%=tests/%))
SUPPORT = $(call objects,tests/support)

.PHONY: all run check deps fuzz bench install uninstall dist clean flags ALWAYS
.DELETE_ON_ERROR:

all: $(PROGRAMS) $(BUILD)/libphys2d.a $(BUILD)/$(SHARED_FILE)

run: all
	@$(BIN)/phys2d-tui $(LEVEL)

clean:
	rm -rf $(BUILD) $(PROGRAMS) phys2d-*.tar.gz

# Building

$(BIN)/phys2d: $(BATCH) $(CLI) $(BUILD)/libphys2d.a | $(BIN)/levels
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BIN)/phys2d-tui: $(TUI) $(CLI) $(BUILD)/libphys2d.a | $(BIN)/levels
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(CURSES_LIBS) $(LIBS)

$(BUILD)/$(SHARED_FILE): $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) $(SHARED_FLAGS) -o $@ $^ $(LIBS)

$(BUILD)/libphys2d.a: $(LIBRARY)
$(BUILD)/libphys2d.a $(BUILD)/support.a:
	@rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/%.o: %.c | $(filter deps,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(EXACT_FLAGS) -MMD -MP -c -o $@ $<

# Rewrites the target only if its text changes, so that what depends on it is rebuilt only then.
remember = @mkdir -p $(@D); echo '$(1)' | cmp -s - $@ || echo '$(1)' >$@

LEVEL_FLAG = -DPHYS2D_LEVEL_DIR='"$(LEVELDIR)"'
$(CLI): BASE_FLAGS += $(LEVEL_FLAG)
$(CLI): $(BUILD)/level-dir
$(BUILD)/level-dir: ALWAYS
	$(call remember,$(LEVELDIR))

# A program finds the shipped levels beside itself.
$(BUILD)/levels:
	@mkdir -p $(@D)
	ln -sf "$(CURDIR)/levels" $@

# For tools that parse the code.
flags:
	@printf '%s\n' $(BASE_FLAGS) $(LEVEL_FLAG) $(EXACT_FLAGS)

-include $(wildcard $(BUILD)/src/*/*.d $(BUILD)/src/*/*/*.d $(BUILD)/tests/*/*.d)

# Testing

check: all $(BUILD)/check
	@PHYS2D="$(abspath $(BIN))/phys2d" PHYS2D_TUI="$(abspath $(BIN))/phys2d-tui" \
	PHYS2D_BUILD="$(BUILD)" MAKE="$(MAKE_COMMAND)" CC="$(CC)" CFLAGS="$(CFLAGS)" LDFLAGS="$(LDFLAGS)" \
	$(BUILD)/check $(ONLY)

# From an archive, a suite links only the helpers that it uses. It is named again after the library,
# which may be the first to call the wrapped malloc.
$(BUILD)/support.a: $(SUPPORT)
$(BUILD)/check: $(TESTS) $(BUILD)/support.a $(BUILD)/libphys2d.a $(BUILD)/suites
	$(CC) $(CFLAGS) $(LDFLAGS) $(WRAP_FLAGS) -o $@ $(filter %.o %.a,$^) $(BUILD)/support.a $(LIBS)
$(BUILD)/suites: ALWAYS
	$(call remember,$(TESTS))

FUZZ_SECONDS = 1200
# Tracing every comparison in the solvers costs much and tells little; the dictionary has the words.
FUZZ_CFLAGS = -O1 -g -DP2_ASSERTIONS -fsanitize=fuzzer-no-link,address,undefined \
	-fno-sanitize-recover=all -fno-sanitize-coverage=trace-cmp

fuzz:
	$(MAKE) CC=clang CFLAGS="$(FUZZ_CFLAGS)" BUILD=$(BUILD)/fuzz $(BUILD)/fuzz/fuzzer
	@mkdir -p $(BUILD)/fuzz/corpus
	$(BUILD)/fuzz/fuzzer -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -timeout=60 \
		-artifact_prefix=$(BUILD)/fuzz/ $(addprefix -dict=,$(wildcard tests/fuzz/*.dict)) \
		$(FUZZ_FLAGS) $(BUILD)/fuzz/corpus levels $(wildcard tests/fuzz/seeds)

$(BUILD)/fuzzer: $(call objects,tests/fuzz) $(BUILD)/libphys2d.a
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBS)

-include tests/bench/bench.mk

# Packaging

deps:
	@CC="$(CC)" CPPFLAGS="$(CPPFLAGS)" sh src/package/deps.sh $(MAKECMDGOALS)

HEADERS = $(wildcard include/phys2d/*.h)
LEVELS = $(wildcard levels/*.txt)
PAGES = $(notdir $(wildcard man/*.[1-7]))
section = man$(subst .,,$(suffix $(1)))

# $(call put,MODE,FILES,FOLDER) and $(call take,FILES,FOLDER)
put = install -d "$(DESTDIR)$(3)" && install -m $(1) $(2) "$(DESTDIR)$(3)"
take = rm -f $(foreach file,$(notdir $(1)),"$(DESTDIR)$(2)/$(file)")

$(BUILD)/phys2d.pc: src/package/phys2d.pc.in
$(BUILD)/completion/phys2d: src/package/completion.bash
$(BUILD)/phys2d.pc $(BUILD)/completion/phys2d: ALWAYS
	@mkdir -p $(@D)
	@rm -f $@
	sed -e 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|' \
		-e 's|@LEVELDIR@|$(LEVELDIR)|; s|@VERSION@|$(VERSION)|' $(filter src/%,$^) >$@

install: all $(BUILD)/phys2d.pc $(BUILD)/completion/phys2d
	$(call put,755,$(PROGRAMS),$(BINDIR))
	$(call put,644,$(BUILD)/libphys2d.a $(BUILD)/$(SHARED_FILE),$(LIBDIR))
	ln -sf $(SHARED_FILE) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/$(SHARED)"
	$(call put,644,$(BUILD)/phys2d.pc,$(LIBDIR)/pkgconfig)
	$(call put,644,$(HEADERS),$(INCLUDEDIR)/phys2d)
	$(call put,644,$(LEVELS),$(LEVELDIR))
	$(foreach page,$(PAGES),$(call put,644,man/$(page),$(MANDIR)/$(call section,$(page))) &&) true
	$(call put,644,$(BUILD)/completion/phys2d,$(COMPLETIONDIR))
	ln -sf phys2d "$(DESTDIR)$(COMPLETIONDIR)/phys2d-tui"
	@# Linux finds a library in /usr/local only through its cache.
	@[ "$(shell uname) $(DESTDIR)$(LIBDIR)" != "Linux /usr/local/lib" ] || ldconfig || true

uninstall:
	$(call take,$(PROGRAMS),$(BINDIR))
	$(call take,libphys2d.a $(SHARED_FILE) $(SONAME) $(SHARED),$(LIBDIR))
	$(call take,phys2d.pc,$(LIBDIR)/pkgconfig)
	$(call take,$(HEADERS),$(INCLUDEDIR)/phys2d)
	$(call take,$(LEVELS),$(LEVELDIR))
	$(foreach page,$(PAGES),$(call take,$(page),$(MANDIR)/$(call section,$(page))) &&) true
	$(call take,$(PROGRAMS),$(COMPLETIONDIR))
	rmdir "$(DESTDIR)$(INCLUDEDIR)/phys2d" "$(DESTDIR)$(LEVELDIR)" "$(DESTDIR)$(DATADIR)/phys2d" \
		2>/dev/null || true

DIST = phys2d-$(VERSION)
DIST_FILES = Makefile README.md $(wildcard LICENSE) include levels man src tests \
	.ci .clang-format .clang-tidy .gitignore

dist:
	rm -rf $(BUILD)/$(DIST)
	mkdir -p $(BUILD)/$(DIST)
	cp -R $(DIST_FILES) $(BUILD)/$(DIST)
	tar -C $(BUILD) -czf $(DIST).tar.gz $(DIST)
	rm -rf $(BUILD)/$(DIST)
