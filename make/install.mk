# `make install`, `make uninstall` and `make dist`.

PREFIX ?= /usr/local
# zsh and dash leave the tilde of PREFIX=~/.local as it is.
ROOT = $(call quote,$(DESTDIR)$(if $(filter ~/%,$(firstword $(PREFIX))),$(subst ~/,$(HOME)/,$(PREFIX)),$(PREFIX)))

# What is installed beside the program, as SOURCE:PLACE. The program needs none of it.
INSTALLED_DATA := \
    docs/nvcc-shim.1:share/man/man1/nvcc-shim.1 \
    config/completion/nvcc-shim.bash:share/bash-completion/completions/nvcc-shim \
    config/completion/nvcc-shim.zsh:share/zsh/site-functions/_nvcc-shim \
    config/completion/nvcc-shim.fish:share/fish/vendor_completions.d/nvcc-shim.fish \
    $(foreach file,$(wildcard config/*.cmake),$(file):share/nvcc-shim/$(notdir $(file)))

DIST := $(BUILD)/dist
RELEASE := nvcc-shim-$(VERSION)

.PHONY: install uninstall dist dist-source dist-linux dist-windows

install: $(PROGRAM)
	install -D -m 755 $(PROGRAM) $(ROOT)/bin/nvcc-shim
	@for pair in $(INSTALLED_DATA); do \
	    install -D -m 644 "$${pair%:*}" $(ROOT)/"$${pair#*:}" || exit; \
	done

uninstall:
	rm -f $(ROOT)/bin/nvcc-shim
	@for pair in $(INSTALLED_DATA); do rm -f $(ROOT)/"$${pair#*:}" || exit; done
	@test ! -d $(ROOT)/share/nvcc-shim || rmdir --ignore-fail-on-non-empty $(ROOT)/share/nvcc-shim

dist:
	@scripts/provide $(BUILD_PACKAGES) git
	@rm -rf $(DIST)
	@$(MAKE) $(IN_PARALLEL) --silent dist-source dist-linux dist-windows
	@cd $(DIST) && sha256sum $(RELEASE)* >SHA256SUMS
	@ls $(DIST)/*

# The archive holds the last commit, so it must not be made beside programs that hold more.
dist-source:
	@git ls-files --error-unmatch Makefile >/dev/null 2>&1 || { echo 'make dist needs a git checkout' >&2; exit 1; }
	@git diff --quiet HEAD || { echo 'make dist packs the last commit: commit your changes first' >&2; exit 1; }
	@mkdir -p $(DIST)
	git archive --prefix=$(RELEASE)/ -o $(DIST)/$(RELEASE).tar.gz HEAD

dist-linux:
	$(MAKE) BUILD=$(BUILD)/release STATIC=yes all
	install -D -s $(BUILD)/release/nvcc-shim $(DIST)/$(RELEASE)-linux-$(shell uname -m)

dist-windows: windows
	install -D $(WINDOWS_BUILD)/nvcc-shim.exe $(DIST)/$(RELEASE)-windows-x86_64.exe
