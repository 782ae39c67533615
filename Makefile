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

PACKAGES := ./...
GO_TEST = go test -exec '"$(CURDIR)/hack/as-root"' -count=1 -vet=off -parallel=8 -timeout=20m $(TESTFLAGS)

.PHONY: build dist test-package demo test test-stock test-install test-cgroup2 test-mutants test-zones test-faults test-race fuzz bench bench-scale generate lint demo-image operator peer node-tools test-tools notice
.NOTPARALLEL:

build: notice
	go build -o bin/podstead ./cmd/podstead

dist:
	hack/install clients
	hack/dist "$(VERSION)" $(PLATFORMS)

demo: node-tools build demo-image
	hack/as-root examples/demo/run "$(PODSTEAD_BIN)" "$(PODSTEAD_DEMO_IMAGE)"

test: test-tools build operator demo-image peer
	$(GO_TEST) $(PACKAGES)

# The conformance, end-to-end and operator tests again, on stock Kubernetes with the chart. Two of those at once starve its kubelet.
test-stock: build operator peer
	hack/install test stock
	go build -o bin/etcd go.etcd.io/etcd/server/v3
	PODSTEAD_CLUSTER=stock $(GO_TEST) -p=1 ./test/conformance ./test/e2e ./test/workload ./test/adopt ./test/chart

# The end-to-end tests again, with the last commit as `go install` delivers it.
test-install: test-tools demo-image peer
	hack/install git
	hack/go-install "$(CURDIR)/bin/installed"
	PODSTEAD_BIN="$(CURDIR)/bin/installed/podstead" $(GO_TEST) ./test/e2e ./test/host

# The Debian package, from install to purge, under a systemd of its own.
test-package: node-tools build
	hack/install package
	hack/deb bin/podstead "$(VERSION)" bin/podstead.deb
	PODSTEAD_DEB="$(CURDIR)/bin/podstead.deb" $(GO_TEST) ./test/package

# The runtime and the resource tests again, on cgroup v2 in an emulated guest.
test-cgroup2: test-tools build
	hack/install guest
	hack/test-cgroup2

# The simulation again, with each of the operator's guards broken in turn.
test-mutants:
	go run ./hack/mutants $(MUTANTS)

# Real zones, on an illumos host that is prepared as docs/guides/illumos.md says.
test-zones:
	@test "$$(go env GOHOSTOS)" = illumos || { echo "make test-zones needs an illumos host: see docs/internals/zones.md" >&2; exit 1; }
	$(GO_TEST) -parallel=4 -timeout=2h ./test/zones

# Podstead against stock Kubernetes. Unless MEASURES names only some, it rewrites the figures in docs/internals/performance.md.
bench: node-tools build operator
	hack/install test stock
	go build -o bin/etcd go.etcd.io/etcd/server/v3
	go build -o bin/podstead-node ./cmd/podstead-node
	PODSTEAD_NODE_BIN="$(CURDIR)/bin/podstead-node" go test -exec '"$(CURDIR)/hack/as-root"' -vet=off -timeout=30m \
		./test/bench -run='^$$' -bench=. -benchtime=1x -measures="$(MEASURES)" $(TESTFLAGS)

# The operator with 1,000 Workloads, 1,000 instances and 10,000 Secrets. TESTFLAGS=-size=100 is quicker.
bench-scale: operator
	hack/install stock
	go build -o bin/etcd go.etcd.io/etcd/server/v3
	for name in AtRest UnrelatedSecrets ManyInstances ManyWorkloads; do \
		PODSTEAD_CLUSTER=stock go test -exec '"$(CURDIR)/hack/as-root"' -vet=off ./test/scale -run='^$$' -bench=$$name -benchtime=1x $(TESTFLAGS) || exit; \
	done

# Kills and a full disk, on the real standalone. The seed is printed; give it again to repeat the choices.
SEED = $(shell date +%s)
ROUNDS := 30
test-faults: test-tools build
	hack/install disk
	go build -o bin/ledger ./test/faults/testdata/ledger
	PODSTEAD_LEDGER_BIN="$(CURDIR)/bin/ledger" PODSTEAD_FAULTS_SEED=$(SEED) PODSTEAD_FAULTS_ROUNDS=$(ROUNDS) $(GO_TEST) -v -timeout=2h ./test/faults

# The race detector: in the concurrent packages' own tests, and in the node and operator through the cluster tests.
test-race: test-tools build peer
	hack/install race stock
	go build -o bin/etcd go.etcd.io/etcd/server/v3
	hack/test-race $(TESTFLAGS)

FUZZTIME := 10s
fuzz:
	hack/fuzz $(FUZZTIME) '$(FUZZ)'

generate:
	hack/install clients
	go generate ./...

lint:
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

node-tools: notice
	hack/install node

test-tools: notice
	hack/install node test

notice:
	@test -e bin/podstead || echo "The first build compiles Kubernetes: about 11 minutes on two cores. Later builds take seconds."
