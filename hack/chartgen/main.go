// Command chartgen writes the schema of the chart's values, from the Workload's CRD, and then
// has Helm render the defaults that `podstead manifests` prints.
package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/hack/jsonschema"
	"github.com/podstead/podstead/internal/shared/manifests"
)

//go:embed values.yaml
var valuesSchema []byte

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: chartgen HELM CHARTS-DIRECTORY")
	}
	helm, chart := os.Args[1], filepath.Join(os.Args[2], "podstead")
	if err := writeSchema(chart); err != nil {
		log.Fatal("writing the schema of the values: ", err)
	}
	if err := writeDefaults(helm, chart, filepath.Join(os.Args[2], "defaults.yaml")); err != nil {
		log.Fatal("rendering the chart: ", err)
	}
}

func writeSchema(chart string) error {
	var schema apiextensionsv1.JSONSchemaProps
	var alerts struct {
		Groups []struct{ Rules []struct{ Alert string } }
	}
	rules, err := os.ReadFile(filepath.Join(chart, "files", "alerts.yaml"))
	if err := errors.Join(err, yaml.UnmarshalStrict(valuesSchema, &schema), yaml.Unmarshal(rules, &alerts)); err != nil {
		return err
	}
	var alert apiextensionsv1.JSONSchemaProps
	for _, rule := range alerts.Groups[0].Rules {
		alert.Enum = append(alert.Enum, apiextensionsv1.JSON{Raw: []byte(strconv.Quote(rule.Alert))})
	}
	schema.Definitions["alert"] = alert
	schema.Definitions["workloadSpec"] = jsonschema.Strict(manifests.CRDs()[0].Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"])
	// Helm stores it with each revision, so it is not indented.
	text, err := json.Marshal(jsonschema.Strict(schema))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(chart, "values.schema.json"), append(text, '\n'), 0o644)
}

func writeDefaults(helm, chart, path string) error {
	render := exec.Command(helm, "template", "podstead", chart, "--namespace="+manifests.DefaultNamespace, "--set=crds.install=false")
	render.Stderr = os.Stderr
	rendered, err := render.Output()
	if err != nil {
		return err
	}
	// Written anew, so that the file does not depend on how a version of Helm spaces its output.
	var out strings.Builder
	out.WriteString("# Generated from the chart by `make generate`.\n")
	for _, document := range regexp.MustCompile(`(?m)^---$`).Split(string(rendered), -1)[1:] {
		var object json.RawMessage
		if err := yaml.Unmarshal([]byte(document), &object); err != nil {
			return err
		}
		text, err := yaml.JSONToYAML(object)
		if err != nil {
			return err
		}
		fmt.Fprintf(&out, "---\n%s", text)
	}
	return os.WriteFile(path, []byte(out.String()), 0o644)
}
