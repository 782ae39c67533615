package conformance

import (
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/isolate"
)

// sources makes a Secret and a ConfigMap, both named source.
func (f *fixture) sources(version string) {
	f.t.Helper()
	f.Apply(`{apiVersion: v1, kind: Secret, metadata: {name: source}, stringData: {key: secret %s, other: s}}`, version)
	f.Apply(`{apiVersion: v1, kind: ConfigMap, metadata: {name: source}, data: {key: config %s, other: c}}`, version)
}

func TestVariablesExpandInOrder(t *testing.T) {
	newFixture(t).prints(`
containers:
- name: main
  env:
  - {name: A, value: one}
  - {name: B, value: "$(A) $(C) $$(A)"}
  - {name: C, value: "two\nlines"}
  - {name: A, value: "$(A) again"}
  - {name: EMPTY}
  command: [printf, '%s\n', "$(A)", "$(B)"]
  args: ["$(C)", "[$(EMPTY)]", "$(ABSENT)", "$(PATH)", "$$(A)", "$A"]`,
		"one again", "one $(C) $(A)", "two", "lines", "[]", "$(ABSENT)", "$(PATH)", "$(A)", "$A")
}

func TestVariablesComeFromSecretsAndConfigMaps(t *testing.T) {
	f := newFixture(t)
	f.sources("1")
	f.prints(`
containers:
- name: main
  envFrom:
  - {prefix: x_, configMapRef: {name: source}}
  - {prefix: x_, secretRef: {name: source}}
  - {secretRef: {name: absent, optional: true}}
  env:
  - {name: x_other, value: "over $(x_other)"}
  - {name: x_config, valueFrom: {configMapKeyRef: {name: source, key: key}}}
  - {name: x_absent, valueFrom: {secretKeyRef: {name: source, key: absent, optional: true}}}
  args: ["env | grep ^x_ | sort"]`,
		"x_config=config 1", "x_key=secret 1", "x_other=over s")
}

func TestVariablesComeFromThePod(t *testing.T) {
	f := newFixture(t)
	pod := f.prints(`
containers:
- name: main
  resources: {requests: {cpu: 10m}, limits: {cpu: 1500m, memory: 64Mi}}
  env:
  - {name: NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
  - {name: LABEL, valueFrom: {fieldRef: {fieldPath: "metadata.labels['colour']"}}}
  - {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
  - {name: ACCOUNT, valueFrom: {fieldRef: {fieldPath: spec.serviceAccountName}}}
  - {name: HOST, valueFrom: {fieldRef: {fieldPath: status.hostIP}}}
  - {name: IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
  - {name: CORES, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
  - {name: MILLI, valueFrom: {resourceFieldRef: {resource: requests.cpu, divisor: 1m}}}
  - {name: MIB, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
  args: ["echo $NAME $LABEL $NODE $ACCOUNT $HOST; echo $CORES $MILLI $MIB; ip address show eth0 | grep -c \" $IP/\""]`,
		"p green "+cluster.NodeName+" default "+isolate.Address, "2 10 64", "1")
	f.equal("the class", string(pod.Status.QOSClass), "Burstable")
}

func TestServicesAppearAsVariablesUnlessTurnedOff(t *testing.T) {
	f := newFixture(t)
	f.Apply(`{apiVersion: v1, kind: Service, metadata: {name: my-db}, spec: {ports: [{name: sql, port: 5432}]}}`)
	const script = `args: ["echo $KUBERNETES_SERVICE_PORT ${MY_DB_SERVICE_PORT_SQL:-none}"]`
	f.startNamed("off", `{restartPolicy: Never, enableServiceLinks: false, containers: [{name: main, `+script+`}]}`)
	f.AwaitPod("off", cluster.InPhase(corev1.PodSucceeded))
	f.equal("without links", f.Logs("off", "main"), "443 none\n")
	f.prints("\ncontainers: [{name: main, "+script+"}]", "443 5432")
}

func TestAMissingSecretHoldsItsContainerBack(t *testing.T) {
	f := newFixture(t)
	f.start(`containers: [{name: main, envFrom: [{secretRef: {name: source}}]}]`)
	pod := f.becomes("Pending; main: CreateContainerConfigError")
	f.equal("the message", cluster.ContainerStatus(pod, "main").State.Waiting.Message, `secret "source" not found`)
	f.sources("1")
	f.becomes("Running; main: ready")
}

func TestARestartSeesNewValues(t *testing.T) {
	f := newFixture(t)
	f.sources("1")
	f.start(`containers: [{name: main, envFrom: [{secretRef: {name: source}}], args: ["note $key; mkdir /host/ran && await go && exit; exec serve main"]}]`)
	f.journal("secret 1")
	f.sources("2")
	f.trigger("go")
	f.journal("secret 1 secret 2 main")
}

func TestCommandAndArgsReplaceTheImages(t *testing.T) {
	f := newFixture(t)
	image := f.image("echo:1", v1.Config{Entrypoint: []string{"echo", "entrypoint"}, Cmd: []string{"cmd"}})
	f.start(strings.ReplaceAll(`
restartPolicy: Never
containers:
- {name: neither, image: "IMAGE"}
- {name: args, image: "IMAGE", args: [args]}
- {name: command, image: "IMAGE", command: [echo, command]}`, "IMAGE", image))
	f.AwaitPod("p", cluster.InPhase(corev1.PodSucceeded))
	for container, want := range map[string]string{"neither": "entrypoint cmd\n", "args": "entrypoint args\n", "command": "command\n"} {
		f.equal(container, f.Logs("p", container), want)
	}
}

func TestTheImageSetsUserDirectoryAndVariables(t *testing.T) {
	f := newFixture(t)
	image := f.image("settled:1", v1.Config{User: "nobody", WorkingDir: "/made/for/it", Env: []string{"A=image", "B=image"}})
	f.prints(`
containers:
- name: main
  image: "`+image+`"
  env: [{name: B, value: pod}]
  command: [sh, -c, "id; pwd; umask; echo $A $B $HOME $HOSTNAME"]`,
		"uid=65534(nobody) gid=65534(nogroup) groups=65534(nogroup)", "/made/for/it", "0022", "image pod / p")
}
