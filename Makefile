# Needs GNU make, and GCC or Clang.
#
#   make               ./phys2d-tui, ./phys2d, and the library under build/
#   make deps          install the missing packages; put it before run or check
#   make run           build, and play LEVEL
#   make check         the tests; ONLY=word picks by file or name, SUITES=folder builds fewer
#   make fuzz          libFuzzer on the level reader, for FUZZ_SECONDS
#   make bench         speed and quality beside other engines; ONLY=word picks a scene or engine
#   make film          renew the film in the README
#   make install       under PREFIX, staged in DESTDIR; also uninstall, dist and clean

CFLAGS ?= -O3 -g
PKG_CONFIG ?= pkg-config
BUILD = build
LEVEL = levels/box.txt

# Each folder may be given by either name: GNU's, or the one in capitals.
prefix = /usr/local
exec_prefix = $(PREFIX)
bindir = $(exec_prefix)/bin
libdir = $(exec_prefix)/lib
includedir = $(PREFIX)/include
datarootdir = $(PREFIX)/share
datadir = $(datarootdir)
mandir = $(DATADIR)/man

PREFIX ?= $(prefix)
BINDIR = $(bindir)
LIBDIR = $(libdir)
INCLUDEDIR = $(includedir)
DATADIR = $(datadir)
MANDIR = $(mandir)
LEVELDIR = $(DATADIR)/phys2d/levels
COMPLETIONDIR = $(DATADIR)/bash-completion/completions

VERSION := $(shell sed -n 's/.*define PHYS2D_VERSION "\(.*\)"/\1/p' include/phys2d/base.h)
MAJOR = $(firstword $(subst ., ,$(VERSION)))

MACROS := $(shell $(CC) $(CPPFLAGS) $(CFLAGS) -dM -E - </dev/null 2>/dev/null)
defined = $(filter $(1),$(MACROS))

# Whole-number constants are enumerators here. C makes those plain ints, yet a recent Clang warns
# of each one that meets a double, as C++20 does.
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wundef -Wvla \
	$(if $(call defined,__clang__),-Wno-enum-float-conversion)
BASE_FLAGS = -std=c11 -Iinclude -Isrc -Itests -pthread -fPIC -fvisibility=hidden
LIBS = -lm -pthread $(LDLIBS)

# These follow CFLAGS, because the same bits on every machine depend on them. Where the target has a
# fused multiply-add, both of GCC 12's vectorisers use it in spite of -ffp-contract=off.
EXACT_FLAGS = -fno-fast-math -ffp-contract=off -fno-math-errno \
	$(if $(call defined,__FP_FAST_FMA),-fno-tree-vectorize -fno-tree-slp-vectorize)

# ncursesw may ask for an older POSIX than the code needs.
CURSES_CFLAGS = $(filter-out -D_XOPEN_SOURCE% -D_POSIX_C_SOURCE%, \
	$(shell $(PKG_CONFIG) --cflags ncursesw 2>/dev/null))
CURSES_LIBS = $(shell $(PKG_CONFIG) --libs ncursesw 2>/dev/null || echo -l$(CURSES))

# To cross-compile, set SYSTEM to what uname prints on the target.
SYSTEM := $(shell uname)

# macOS and the BSDs declare everything by default, and asking for POSIX hides the processor count.
ifeq ($(filter Darwin DragonFly %BSD,$(SYSTEM)),)
BASE_FLAGS += -D_XOPEN_SOURCE=700
endif

ifeq ($(SYSTEM),Darwin)
CURSES = ncurses
SHARED = libphys2d.dylib
SONAME = libphys2d.$(MAJOR).dylib
SHARED_FILE = libphys2d.$(VERSION).dylib
SHARED_FLAGS = -dynamiclib -install_name @rpath/$(SONAME)
else
CURSES = ncursesw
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

.PHONY: all run check deps fuzz bench film install uninstall dist clean flags ALWAYS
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

# Old files are removed rather than overwritten, because `sudo make install` may have made them.
ALL_FLAGS = $(BASE_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(EXACT_FLAGS)
$(BUILD)/%.o: %.c $(BUILD)/command
	@mkdir -p $(@D) && rm -f $@ $(@:.o=.d)
	$(CC) $(ALL_FLAGS) $(OBJECT_FLAGS) -MMD -MP -c -o $@ $<

# Rewrites the target only if its text changes, so that what depends on it is rebuilt only then.
remember = @mkdir -p $(@D); text='$(subst ','\'',$(strip $(1)))'; \
	echo "$$text" | cmp -s - $@ || { rm -f $@; echo "$$text" >$@; }

# Another compiler or other flags rebuild everything. But a `make install` that names none installs
# what was built, whatever flags that took.
GIVEN = $(foreach name,CC CPPFLAGS CFLAGS LDFLAGS LDLIBS,$(origin $(name)))
KEEP_BUILD = $(if $(filter command environment,$(GIVEN)),,$(filter install,$(MAKECMDGOALS)))
$(BUILD)/command: $(if $(KEEP_BUILD),,ALWAYS) | $(filter deps,$(MAKECMDGOALS))
	$(call remember,$(CC) $(ALL_FLAGS) $(LDFLAGS) $(LIBS))

$(TUI): OBJECT_FLAGS = $(CURSES_CFLAGS)

LEVEL_FLAG = -DPHYS2D_LEVEL_DIR='"$(LEVELDIR)"'
$(CLI): OBJECT_FLAGS = $(LEVEL_FLAG)
$(CLI): $(BUILD)/level-dir
$(BUILD)/level-dir: ALWAYS
	$(call remember,$(LEVELDIR))

# A program finds the shipped levels beside itself.
$(BUILD)/levels:
	@mkdir -p $(@D)
	ln -sf "$(CURDIR)/levels" $@

# For tools that parse the code.
flags:
	@printf '%s\n' $(BASE_FLAGS) $(LEVEL_FLAG) $(CURSES_CFLAGS) $(EXACT_FLAGS)

-include $(wildcard $(BUILD)/src/*/*.d $(BUILD)/src/*/*/*.d $(BUILD)/tests/*/*.d)

# Testing

check: all $(BUILD)/check
	@PHYS2D="$(abspath $(BIN))/phys2d" PHYS2D_TUI="$(abspath $(BIN))/phys2d-tui" \
	PHYS2D_BUILD="$(BUILD)" MAKE="$(MAKE_COMMAND)" CC="$(CC)" CFLAGS="$(CFLAGS)" LDFLAGS="$(LDFLAGS)" \
	$(BUILD)/check $(ONLY)

# From an archive, a suite links only the helpers that it uses. It is named again after the library,
# which may be the first to call the wrapped malloc.
$(BUILD)/support.a: $(SUPPORT)
KEY_TIMING = $(addprefix $(BUILD)/src/tui/,basics.o run/held_keys.o run/level_keys.o)
$(BUILD)/check: $(TESTS) $(KEY_TIMING) $(BUILD)/support.a $(BUILD)/libphys2d.a $(BUILD)/suites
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
	@CC="$(CC)" CPPFLAGS="$(CPPFLAGS) $(CURSES_CFLAGS)" sh src/package/deps.sh $(MAKECMDGOALS)

film: $(BIN)/phys2d
	$(BIN)/phys2d film levels/box.txt --time 8 >$(BUILD)/film.svg
	mv $(BUILD)/film.svg man/film.svg

HEADERS = $(wildcard include/phys2d/*.h)
LEVELS = $(wildcard levels/*.txt)
PAGES = $(notdir $(wildcard man/*.[1-7]))
section = man$(subst .,,$(suffix $(1)))

# Not every shell expands the ~ in PREFIX=~/.local, and make does not.
ifneq ($(filter install uninstall,$(MAKECMDGOALS)),)
refuse = $(error $(1) is "$($(1))", which is not an absolute path; for ~ write $$HOME)
$(foreach name,PREFIX BINDIR LIBDIR INCLUDEDIR DATADIR MANDIR LEVELDIR COMPLETIONDIR, \
	$(if $(filter-out /%,$(firstword $($(name)))),$(call refuse,$(name))))
$(if $(filter ~%,$(firstword $(DESTDIR))),$(call refuse,DESTDIR))
endif

# $(call put,MODE,FILES,FOLDER) and $(call take,FILES,FOLDER). Unlike install -d, mkdir leaves the
# mode of an existing folder alone.
put = umask 022 && mkdir -p "$(DESTDIR)$(3)" && install -m $(1) $(2) "$(DESTDIR)$(3)"
take = rm -f $(foreach file,$(notdir $(1)),"$(DESTDIR)$(2)/$(file)")

$(BUILD)/phys2d.pc: src/package/phys2d.pc.in
$(BUILD)/phys2d.bash: src/package/completion.bash
$(BUILD)/phys2d.pc $(BUILD)/phys2d.bash: ALWAYS
	@mkdir -p $(@D)
	@rm -f $@
	sed -e 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|' \
		-e 's|@LEVELDIR@|$(LEVELDIR)|; s|@VERSION@|$(VERSION)|' \
		-e 's|^\([a-z]*dir\)=$(PREFIX)/|\1=$${prefix}/|' $(filter src/%,$^) >$@

install: all $(BUILD)/phys2d.pc $(BUILD)/phys2d.bash
	$(call put,755,$(PROGRAMS),$(BINDIR))
	$(call put,644,$(BUILD)/libphys2d.a $(BUILD)/$(SHARED_FILE),$(LIBDIR))
	ln -sf $(SHARED_FILE) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/$(SHARED)"
	$(call put,644,$(BUILD)/phys2d.pc,$(LIBDIR)/pkgconfig)
	$(call put,644,$(HEADERS),$(INCLUDEDIR)/phys2d)
	$(call put,644,$(LEVELS),$(LEVELDIR))
	$(foreach page,$(PAGES),$(call put,644,man/$(page),$(MANDIR)/$(call section,$(page))) &&) true
	$(call put,644,$(BUILD)/phys2d.bash,$(COMPLETIONDIR))/phys2d
	ln -sf phys2d "$(DESTDIR)$(COMPLETIONDIR)/phys2d-tui"
	@# Linux finds a library in /usr/local only through its cache.
	@[ "$(SYSTEM) $(DESTDIR)$(LIBDIR)" != "Linux /usr/local/lib" ] || ldconfig || true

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
