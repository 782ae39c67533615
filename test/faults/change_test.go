package faults

import (
	"fmt"
	"time"
)

// design is all that the changes vary. Most fields count how often they were changed.
type design struct {
	replicas, image, setting, memory int
	// password and key are Secrets that restart main and the sidecar. page is reloaded by main.
	password, key, page int
	// authority counts replacements of the class's authority.
	authority int
	restartAt time.Time
}

// A change edits the design, and allows each instance one start of each of some containers.
type change struct {
	name     string
	edit     func(*design)
	restarts []string
}

var (
	newImage    = change{"a new image", func(d *design) { d.image++ }, []string{"main"}}
	newPods     = change{"a new variable", func(d *design) { d.setting++ }, containers}
	newPassword = change{"a new password for main", func(d *design) { d.password++ }, []string{"main"}}
	newKey      = change{"a new key for the sidecar", func(d *design) { d.key++ }, []string{"side"}}
	newPage     = change{"a new file to reload", func(d *design) { d.page++ }, nil}

	changes = []change{
		newImage, newPods, newPassword, newKey, newPage,
		{"a new authority", func(d *design) { d.authority++ }, nil},
		{"more memory", func(d *design) { d.memory++ }, nil},
		{"scaling", func(d *design) { d.replicas = fewest + most - d.replicas }, nil},
		// Start times are in whole seconds.
		{"a restart", func(d *design) { d.restartAt = time.Now().Add(2 * time.Second) }, []string{"main"}},
	}
	containers = []string{"main", "side"}
)

const fewest, most = 3, 4

func instanceName(ordinal int) string { return fmt.Sprint("ledger-", ordinal) }

// has is what a container of this design tells the recorder when it starts.
func (d design) has(container string) string {
	if container == "side" {
		return fmt.Sprintf("image=0 setting= secret=%d", d.key)
	}
	return fmt.Sprintf("image=%d setting=%d secret=%d", d.image, d.setting, d.password)
}

func (d design) memoryLimit() string { return fmt.Sprint(64+d.memory, "Mi") }

// manifests takes the name of the class, the recorder's URL, and the images of main and the sidecar.
func (d design) manifests(class, recorder, image, sideImage string) string {
	restarts := "[]"
	if !d.restartAt.IsZero() {
		restarts = fmt.Sprintf("[{at: %q, container: main}]", d.restartAt.UTC().Format(time.RFC3339))
	}
	identity := fmt.Sprintf(`{name: RECORDER, value: %q},
      {name: INSTANCE, valueFrom: {fieldRef: {fieldPath: metadata.name}}}, {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.uid}}}`, recorder)
	return fmt.Sprintf(`
apiVersion: podstead.dev/v1alpha1
kind: SecretClass
metadata: {name: %[1]s}
spec:
  allowedNamespaces: {}
  autoTls:
    ca: {secretName: %[1]s, autoGenerate: true}
---
{apiVersion: v1, kind: Secret, metadata: {name: password}, stringData: {value: "%[2]d"}}
---
{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {value: "%[3]d"}}
---
{apiVersion: v1, kind: Secret, metadata: {name: page}, stringData: {value: "%[4]d"}}
---
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata: {name: ledger}
spec:
  replicas: %[5]d
  image: %[6]s
  command: [/ledger, main, "8080"]
  env: [{name: SETTING, value: "%[7]d"}, %[8]s]
  memory: %[9]s
  cpu: 10m
  provides: {http: 8080}
  hardening: {user: 1000}
  probes:
    readiness: {tcpSocket: {port: 8080}, periodSeconds: 1, timeoutSeconds: 10}
  volumes: [{name: data, size: 16Mi, mountPath: /data}]
  restarts: %[10]s
  pod:
    disruptionBudget: {maxUnavailable: 1}
  grants:
    - {name: password, secret: password, env: {PASSWORD: value}}
    - {name: page, secret: page, mountPath: /page, rotation: {tolerates: reload}}
    - {name: tls, secretClass: %[1]s, mountPath: /tls, rotation: {tolerates: reload}}
  sidecars:
    - name: side
      image: %[11]s
      command: [/ledger, side, "8081"]
      env: [%[8]s]
      memory: 64Mi
      cpu: 10m
      hardening: {user: 1001}
      grants: [{name: key, secret: key, mountPath: /key}]
`, class, d.password, d.key, d.page, d.replicas, image, d.setting, identity, d.memoryLimit(), restarts, sideImage)
}
