GO ?= go
VERSION ?= $(shell sed -n 's/^var Number = "\(.*\)"/\1/p' internal/version/version.go)
PACKAGES ?= ./...
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

# The profile tells the compiler what to inline. It is not named default.pgo, or the tests would compile everything twice.
BUILD = CGO_ENABLED=0 $(GO) build -trimpath -pgo cmd/webSearch/cpu.pprof -ldflags '-s -w -X websearch/internal/version.Number=$(VERSION)'

# webSearch is phony too: go build knows best what is out of date.
.PHONY: webSearch demo test test-opensearch mcp-client lint bench-classic dist clean

webSearch:
	$(BUILD) -o webSearch$(shell $(GO) env GOEXE) ./cmd/webSearch

demo: webSearch
	./webSearch demo

test:
	@if [ "$$($(GO) env GOOS)" != darwin ] && ! command -v $$($(GO) env CC | cut -d' ' -f1) >/dev/null; then \
		echo "make test: the race detector needs a C compiler, and there is none." >&2; \
		echo "Install gcc, or run the tests without it: go test ./..." >&2; \
		exit 1; \
	fi
	$(GO) test -race -timeout 30m $(TESTFLAGS) $(PACKAGES)
	@command -v chromium >/dev/null || echo "make test: the browser test was skipped, because chromium is not on PATH"

# Installs the TypeScript client that one test of `webSearch mcp` uses. Without it, that test is skipped.
mcp-client:
	cd testdata/mcp-client && npm ci --no-audit --no-fund

# Starts a server and stops it again, unless OPENSEARCH_URL names one.
test-opensearch:
	scripts/with-opensearch.sh $(GO) test -count 1 -run '^TestCluster' $(TESTFLAGS) ./internal/opensearch -cluster

# The linter's cache holds absolute paths, so one that another checkout filled reports on files that are not these.
lint:
	$(GO) vet ./...
	GOLANGCI_LINT_CACHE=$(CURDIR)/.lint-cache golangci-lint run

bench-classic:
	$(GO) test -p 1 -run '^$$' -bench . -benchtime 3x ./internal/classroom/classic ./internal/classroom/lab

dist:
	@command -v zip >/dev/null || { echo "make dist needs zip, for the Windows archives" >&2; exit 1; }
	rm -rf dist
	$(GO) run ./scripts/manpages dist/man/man1
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; \
		name=webSearch-$(VERSION)-$$os-$$arch; \
		GOOS=$$os GOARCH=$$arch $(BUILD) -o dist/$$name/ ./cmd/webSearch; \
		cp -R README.md docs dist/man dist/$$name; \
		if [ $$os = windows ]; then (cd dist && zip -qr $$name.zip $$name); \
		else tar -C dist -czf dist/$$name.tar.gz $$name; fi; \
		rm -r dist/$$name; \
	done
	rm -r dist/man
	cd dist && $$(command -v sha256sum || echo shasum -a 256) webSearch-* >SHA256SUMS

clean:
	rm -rf webSearch webSearch.exe dist results_all.txt .lint-cache
