# Criterion suites. Each file of tests/e2e is a program of its own: `make e2e-NAME` runs one.
# Pass Criterion's options in TEST_FLAGS, as in TEST_FLAGS="--filter 'suite/*'".

TEST_FLAGS ?=
LIBRARY := $(BUILD)/libshim.a
SUPPORT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
UNIT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/unit/*.c))
E2E_SUITES := $(basename $(notdir $(wildcard tests/e2e/*.c)))
# Small programs that tests run, such as stand-in compilers.
TEST_TOOLS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/tools/*.c))
TEST_DEFINES = -iquote tests -DSOURCE_FOLDER='"$(CURDIR)"' -DBUILD_FOLDER='"$(abspath $(BUILD))"'
TEST_LIBS = $(shell $(PKG_CONFIG) --libs criterion) $(SHARED_LIBS)

.PHONY: unit e2e
.SECONDARY:

$(BUILD)/tests/%.o: SHIM_FLAGS += $(TEST_DEFINES)
# Criterion's macros do not pass the stricter warnings.
$(BUILD)/tests/%.o: WARNINGS := -Wall -Wextra

$(LIBRARY): $(filter-out $(BUILD)/shim/main.o,$(OBJECTS))
	rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/tests/unit/all: $(UNIT_OBJECTS) $(SUPPORT_OBJECTS) $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TEST_LIBS)

$(E2E_SUITES:%=$(BUILD)/tests/e2e/%): %: %.o $(SUPPORT_OBJECTS) $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TEST_LIBS)

$(TEST_TOOLS): %: %.o $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

unit: $(BUILD)/tests/unit/all
	$< $(TEST_FLAGS)

e2e: $(E2E_SUITES:%=e2e-%)

e2e-%: $(BUILD)/tests/e2e/% $(PROGRAM) $(TEST_TOOLS)
	$< $(TEST_FLAGS)

-include $(wildcard $(BUILD)/tests/*/*.d)
