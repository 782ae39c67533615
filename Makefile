# Every target builds with the same flags: a different set compiles Kubernetes again.
export CGO_ENABLED := 0

# Tests and the demo run as root, but what they need is built as you, into your build cache.
export PODSTEAD_BIN := $(CURDIR)/bin/podstead
export PODSTEAD_OPERATOR_BIN := $(CURDIR)/bin/podstead-operator
export PODSTEAD_ETCD_BIN := $(CURDIR)/bin/etcd
export PODSTEAD_DEMO_IMAGE := $(CURDIR)/bin/demo.tar
export PODSTEAD_PEER_BIN := $(CURDIR)/bin/peer

VERSION := $(shell sed -n 's/^appVersion: //p' charts/podstead/Chart.yaml)
PLATFORMS := linux/amd64 linux/arm64 darwin/arm64 illumos/amd64

# go test starts packages in the order given, and runs each once. Those that wait longest for the clock come first.
# System tests start, kill and restore clusters of their own, run real databases, or take over StatefulSets.
SYSTEM := ./test/adopt ./test/host ./test/e2e ./test/node ./test/check ./test/network ./test/standalone
PACKAGES = ./test/workload ./test/cli ./test/conformance ./test/simulation $(filter-out $(SYSTEM),$(subst $(shell go list -m),.,$(shell go list ./...)))
# Cluster tests wait a lot, so one more package runs at once than there are cores. More would starve them.
JOBS = $(shell expr $$(nproc) + 1)
GO_TEST = go test -exec '"$(CURDIR)/hack/as-root"' -count=1 -vet=off -parallel=8 -timeout=20m $(TESTFLAGS)

.PHONY: build help dist test-package demo test-quick test test-system test-stock test-upgrade test-databases test-install test-upstream test-cgroup2 test-arm64 test-mutants test-seeds test-zones test-faults test-race fuzz bench bench-cli bench-replication bench-claims bench-scale generate lint demo-image operator peer pinned previous node-tools test-tools notice
.NOTPARALLEL:

build: notice ## Builds bin/podstead
	go build -o bin/podstead ./cmd/podstead

help: ## Lists these targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "%-14s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

dist: ## Builds a release in dist/
	hack/install clients
	hack/dist "$(VERSION)" $(PLATFORMS)

demo: node-tools build demo-image ## Starts a cluster, rotates a credential, and rolls out under a writing client
	hack/as-root examples/demo/run "$(PODSTEAD_BIN)" "$(PODSTEAD_DEMO_IMAGE)"

test-quick: ## Runs the tests that need no root and no built binary, with a short simulation
	hack/test-quick $(TESTFLAGS)

# The suite is bound by CPU, much of which the compiler, the linker and the clusters would spend collecting garbage.
test test-system: export GOGC ?= 300
test: test-tools build operator demo-image peer ## Runs the unit, simulation and cluster tests. PACKAGES chooses others, and TESTFLAGS narrows it
	$(GO_TEST) -p=$(JOBS) $(PACKAGES)

test-system: test-tools build operator demo-image peer ## Runs the tests that start clusters of their own, run databases or adopt StatefulSets
	$(GO_TEST) -p=$(JOBS) $(SYSTEM)

# Two packages at once would starve the kubelet.
test-stock: build operator peer ## Runs the cluster tests on stock Kubernetes, with the chart
	hack/install test stock
	go build -o bin/etcd go.etcd.io/etcd/server/v3
	PODSTEAD_CLUSTER=stock $(GO_TEST) -p=1 ./test/conformance ./test/e2e ./test/workload ./test/adopt ./test/nodes ./test/chart

test-upgrade: export PODSTEAD_PREVIOUS := $(CURDIR)/bin/previous
test-upgrade: previous test-tools build operator ## Upgrades from release 0.1.0 in the middle of rollouts and rotations
	hack/install stock
	go build -o bin/etcd go.etcd.io/etcd/server/v3
	PODSTEAD_CLUSTER= $(GO_TEST) ./test/upgrade
	PODSTEAD_CLUSTER=stock $(GO_TEST) ./test/upgrade

DATABASES = PODSTEAD_DATABASES=1 go test -exec '"$(CURDIR)/hack/as-root"' -count=1 -vet=off -timeout=2h -v ./test/databases
test-databases: node-tools build operator ## Runs, backs up and restores the databases in examples/ under a writing client. TESTFLAGS=-rollouts=20 runs more
	hack/install databases stock
	go build -o bin/etcd go.etcd.io/etcd/server/v3
	PODSTEAD_CLUSTER= $(DATABASES) $(TESTFLAGS)
	PODSTEAD_CLUSTER=stock $(DATABASES) $(TESTFLAGS)

test-install: test-tools demo-image peer ## Runs the end-to-end tests with the last commit as `go install` builds it
	hack/install git
	hack/go-install "$(CURDIR)/bin/installed"
	PODSTEAD_BIN="$(CURDIR)/bin/installed/podstead" $(GO_TEST) ./test/e2e ./test/host

test-package: node-tools build ## Takes the Debian package from install to purge, under a systemd of its own
	hack/install package
	hack/deb bin/podstead "$(VERSION)" bin/podstead.deb
	PODSTEAD_DEB="$(CURDIR)/bin/podstead.deb" $(GO_TEST) ./test/package

test-upstream: node-tools build ## Runs Kubernetes' own conformance suite on podstead up. FOCUS narrows it
	hack/install clients upstream
	hack/build-upstream bin/upstream
	PODSTEAD_UPSTREAM="$(CURDIR)/bin/upstream" PODSTEAD_UPSTREAM_FOCUS="$$FOCUS" PODSTEAD_CLUSTER= $(GO_TEST) -v -timeout=3h ./test/upstream

test-cgroup2: previous build ## Tests the runtime and the Debian package on cgroup v2, in a guest that boots systemd. TESTFLAGS narrows it
	hack/install guest
	hack/test-cgroup2 "$$(go env GOHOSTARCH)" bin/podstead "$(VERSION)" $(TESTFLAGS)

test-arm64: ## Runs the arm64 package in an emulated guest, as far as a serving pod and its limits
	hack/install guest
	GOARCH=arm64 go build -o bin/arm64/podstead ./cmd/podstead
	hack/test-cgroup2 arm64 bin/arm64/podstead "$(VERSION)" -run=TestPackage/limits $(TESTFLAGS)

test-mutants: ## Breaks each of the operator's guards in turn, and requires the simulation to notice
	go run ./hack/mutants $(MUTANTS)

SEEDS := 100000
FIRST := 1
test-seeds: ## Runs the simulation's seeds up to SEEDS on every core, and lists all that fail. FIRST resumes a run
	go test -count=1 -vet=off -timeout=0 -v ./test/simulation -run=ManySeeds -first=$(FIRST) -last=$(SEEDS)

test-zones: ## Runs real zones, on an illumos host
	@test "$$(go env GOHOSTOS)" = illumos || { echo "make test-zones needs an illumos host: see docs/guides/illumos.md" >&2; exit 1; }
	$(GO_TEST) -parallel=4 -timeout=2h ./test/zones

# Unless MEASURES names only some, it rewrites the figures in docs/internals/performance.md.
bench: node-tools build operator pinned ## Compares Podstead with stock Kubernetes. MEASURES narrows it
	hack/install test disk
	go build -tags grpcnotrace -o bin/podstead-node ./cmd/podstead-node
	PODSTEAD_NODE_BIN="$(CURDIR)/bin/podstead-node" go test -exec '"$(CURDIR)/hack/as-root"' -vet=off -timeout=1h \
		./test/bench -run='^$$' -bench=. -benchtime=1x -measures="$(MEASURES)" $(TESTFLAGS)
	[ -n "$(MEASURES)" ] || $(MAKE) bench-cli bench-replication TESTFLAGS=

bench-cli: build ## Times the commands that need no cluster
	go test -vet=off ./test/bench/offline -run='^$$' -bench=. $(TESTFLAGS)

bench-replication: node-tools build operator ## Measures switchovers and failovers of the replicated examples, and probes at rest
	hack/install databases stock
	go build -o bin/etcd go.etcd.io/etcd/server/v3
	PODSTEAD_CLUSTER= $(DATABASES) -run='^$$' -bench=. -benchtime=1x $(TESTFLAGS)
	PODSTEAD_CLUSTER=stock go test -exec '"$(CURDIR)/hack/as-root"' -vet=off ./test/scale -run='^$$' -bench=ReplicatedAtRest -benchtime=1x

bench-claims: node-tools build ## Runs pgbench on a claim and on a plain directory
	hack/install test
	PODSTEAD_CLUSTER= go test -exec '"$(CURDIR)/hack/as-root"' -vet=off -timeout=30m ./test/bench/claims -run='^$$' -bench=. -benchtime=1x $(TESTFLAGS)

# TESTFLAGS='-size=100 -repeats=1' is quicker.
BENCH := UnrelatedSecrets|ManyInstances|Rollout|ManyWorkloads
bench-scale: operator pinned ## Measures the operator with 1,000 Workloads, 1,000 instances and 10,000 Secrets
	PODSTEAD_CLUSTER=stock go test -exec '"$(CURDIR)/hack/as-root"' -vet=off -timeout=2h ./test/scale -run='^$$' -bench='$(BENCH)' -benchtime=1x $(TESTFLAGS)

SEED = $(shell date +%s)
ROUNDS := 30
test-faults: test-tools build ## Kills the standalone and fills its disk. SEED repeats a run
	hack/install disk
	go build -o bin/ledger ./test/faults/testdata/ledger
	PODSTEAD_LEDGER_BIN="$(CURDIR)/bin/ledger" PODSTEAD_FAULTS_SEED=$(SEED) PODSTEAD_FAULTS_ROUNDS=$(ROUNDS) $(GO_TEST) -v -timeout=2h ./test/faults

test-race: test-tools build peer ## Runs the concurrent packages, the node and the operator under the race detector
	hack/install race stock
	go build -o bin/etcd go.etcd.io/etcd/server/v3
	hack/test-race $(TESTFLAGS)

FUZZTIME := 10s
fuzz: ## Runs each fuzz test for FUZZTIME. FUZZ narrows it
	hack/fuzz $(FUZZTIME) '$(FUZZ)'

generate: ## Regenerates the CRDs, role, deep-copy functions, schemas and API reference
	hack/install clients
	go generate ./...

# The linter's cache holds paths, so one that checkouts share reports on files of the others.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/bin/lint-cache
lint: ## Runs the linters, tests the alert rules, and builds the node for illumos
	hack/install lint
	promtool test rules charts/testdata/alerts_test.yaml
	bin/lint/bin/golangci-lint run
	go vet ./...
	GOOS=illumos GOARCH=amd64 go build -o bin/illumos/ ./cmd/podstead-node
	GOOS=illumos GOARCH=amd64 go vet ./cmd/podstead-node ./internal/node/... ./test/zones

demo-image:
	go run ./examples/demo/image bin/demo.tar

operator:
	go build -o bin/podstead-operator ./cmd/podstead-operator

peer:
	go build -o bin/peer ./test/e2e/testdata/peer

# Benchmarks compare with the release of Kubernetes that Podstead embeds.
bench bench-scale: export PODSTEAD_STOCK_DIR := $(CURDIR)/bin/pinned
pinned:
	hack/install stock
	hack/build-stock bin/pinned
	go build -o bin/etcd go.etcd.io/etcd/server/v3

previous:
	hack/install git
	hack/build-previous

node-tools: notice
	hack/install node

test-tools: notice
	hack/install node test

notice:
	@test -e bin/podstead || echo "The first build compiles Kubernetes: about 11 minutes on two cores. Later builds take seconds."
