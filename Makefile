CFLAGS = -O2 -g
BUILD = build
BASE_FLAGS = -std=c11 -D_XOPEN_SOURCE=700 -ffp-contract=off -fno-math-errno -pthread \
	-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Iinclude -Isrc -Itests
objects = $(patsubst %.c,$(BUILD)/%.o,$(wildcard $(1:%=%/*.c)))
LIBRARY = $(call objects,$(addprefix src/,base geometry physics balls rig step query level raster))

all: phys2d phys2d-tui

phys2d: $(call objects,src/batch src/cli) $(BUILD)/libphys2d.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lm -pthread

phys2d-tui: $(call objects,src/tui src/cli) $(BUILD)/libphys2d.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lncursesw -lm -pthread

$(BUILD)/libphys2d.a: $(LIBRARY)
	rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

-include $(wildcard $(BUILD)/*/*/*.d)
