# `make windows` cross-builds build/windows/nvcc-shim.exe. `make test-windows` runs it under Wine.

MINGW := x86_64-w64-mingw32
WINDOWS_BUILD := $(BUILD)/windows
# A link, so that the flags below hold no path that would need quoting.
WINDOWS_LIBRARIES := $(WINDOWS_BUILD)/libraries
WINDOWS_LIBS := -static -L$(WINDOWS_LIBRARIES)/lib -luv -linih -ljansson \
    -lntdll -lpsapi -liphlpapi -luserenv -lws2_32
# mingw-w64's own printf knows C11's formats, and msvcrt's does not. NOGDI frees names such as Escape.
WINDOWS_CPPFLAGS := -isystem $(WINDOWS_LIBRARIES)/include -D_WIN32_WINNT=0x0A00 \
    -DWIN32_LEAN_AND_MEAN -DNOGDI -D__USE_MINGW_ANSI_STDIO
CROSS_MAKE = $(MAKE) $(IN_PARALLEL) BUILD=$(WINDOWS_BUILD) OS_FOLDER=win32 EXE=.exe \
    CC=$(MINGW)-gcc AR=$(MINGW)-ar LDFLAGS=-s STATIC=yes PACKAGE_FLAGS= BUILD_PACKAGES=gcc \
    CPPFLAGS=$(call quote,$(WINDOWS_CPPFLAGS)) LIBS=$(call quote,$(WINDOWS_LIBS))

# The suite runs on Linux. The programs in tests/windows/programs run under Wine.
WINDOWS_SUITE := $(BUILD)/tests/windows/all
WINDOWS_SUITE_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/windows/*.c))
WINDOWS_TEST_PROGRAMS := $(patsubst %.c,%.exe,$(wildcard tests/windows/programs/*.c))

.PHONY: windows windows-libraries test-windows

windows: windows-libraries
	@+$(CROSS_MAKE) all

windows-libraries:
	@scripts/provide-windows libraries
	@mkdir -p $(WINDOWS_BUILD) && ln -sfn $(call provided,windows-libraries) $(WINDOWS_LIBRARIES)

test-windows: windows-libraries
	@scripts/provide $(BUILD_PACKAGES) g++ libcriterion-dev
	@scripts/provide-windows tests
	@+$(CROSS_MAKE) --silent all $(WINDOWS_TEST_PROGRAMS:%=$(WINDOWS_BUILD)/%)
	@$(MAKE) $(IN_PARALLEL) --silent $(WINDOWS_SUITE)
	@tests/windows/with-wine $(WINDOWS_SUITE) -j2 --timeout 300 $(TEST_FLAGS)

ifeq ($(OS_FOLDER),win32)
$(PROGRAM): $(BUILD)/manifest.o
$(PROGRAM): private OBJECTS += $(BUILD)/manifest.o
endif

# Resource 1 of type 24 is a program's manifest.
$(BUILD)/manifest.o: shim/os/win32/nvcc-shim.manifest
	@mkdir -p $(@D)
	echo '1 24 "$<"' | $(MINGW)-windres -O coff -o $@

# test.mk, which is read before this file, defines the support objects and the library.
$(WINDOWS_SUITE): $(WINDOWS_SUITE_OBJECTS) $(SUPPORT_OBJECTS) $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TEST_LIBS)

$(WINDOWS_TEST_PROGRAMS:%=$(BUILD)/%): %.exe: %.o $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

-include $(wildcard $(BUILD)/tests/windows/programs/*.d)
