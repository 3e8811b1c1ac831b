# `make` builds build/nvcc-shim and installs nothing. The other targets are in make/.

VERSION := 0.1.0
BUILD ?= build
OS_FOLDER ?= posix
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

PROGRAM := $(BUILD)/nvcc-shim$(EXE)
SOURCES := $(wildcard shim/*.c shim/*/*.c shim/os/$(OS_FOLDER)/*.c)
EMBEDDED := $(wildcard config/*.ini kernels/*.cu)
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded.o

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
SHIM_FLAGS := -std=c11 -D_GNU_SOURCE -iquote shim -DSHIM_VERSION='"$(VERSION)"'

# The shim starts seven or more times for each compile, and a static program starts in half the time.
# Systems without the static libraries get a dynamic one.
has_archive = $(filter /%,$(shell $(CC) -print-file-name=lib$(1).a))
STATIC ?= $(and $(call has_archive,c),$(call has_archive,uv_a),$(call has_archive,inih),$(call has_archive,jansson),yes)
SHARED_LIBS = $(shell $(PKG_CONFIG) --libs libuv inih jansson) -lm
# libuv's uv_os_get_passwd would pull in glibc's name service, which cannot be static. It is never called.
STATIC_LIBS = -static -Wl,--defsym=getpwuid_r=abort -luv_a -linih -ljansson -lm -pthread
LIBS ?= $(if $(filter yes,$(STATIC)),$(STATIC_LIBS),$(SHARED_LIBS))

.PHONY: all clean
.DELETE_ON_ERROR:

all: $(PROGRAM)

$(PROGRAM): $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(SHIM_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/embedded.o: $(BUILD)/embedded.c
	$(CC) $(CFLAGS) -c -o $@ $<

# config/rules.ini becomes the string embedded_rules_ini, and so on.
$(BUILD)/embedded.c: $(EMBEDDED) Makefile
	@mkdir -p $(@D)
	@for file in $(EMBEDDED); do \
	    echo "const char embedded_$$(basename $$file | tr .- __)[] = \"\""; \
	    od -An -v -tx1 $$file | sed 's/ /\\x/g; s/.*/"&"/'; \
	    echo ';'; \
	done > $@

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d)
include $(wildcard make/*.mk)
