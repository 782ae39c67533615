// Command tighten rewrites CRDs from controller-gen, doing what markers cannot do to imported types.
//
// The generated schemas admit values that Go cannot decode, or takes hours to: a quantity of
// 1e1.5 or 1e999999999, a port beyond 32 bits. One such object would stop the operator's watch
// of all the others, so the API server has to refuse them. They also refuse cpu: 0.5, which
// every Pod takes. Kubernetes' own field descriptions are dropped, because they would take the
// CRD past what `kubectl apply` can record.
package main

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

const (
	timePattern     = `^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$`
	durationPattern = `^([0-9]{1,6}(\.[0-9]+)?h)?([0-9]{1,7}(\.[0-9]+)?m)?([0-9]{1,9}(\.[0-9]+)?s)?$`
	portPattern     = `^[1-9][0-9]{0,4}(/(TCP|UDP|SCTP))?$`
)

// importedFields hold Kubernetes' own types, which `kubectl explain pod` describes.
var importedFields = []string{
	"affinity", "conditions", "containerSecurityContext", "dnsConfig", "env", "envFrom", "extraEnv", "extraEnvFrom",
	"extraVolumeMounts", "extraVolumes", "hostAliases", "imagePullSecrets", "lifecycle", "liveness", "readiness",
	"resources", "securityContext", "startup", "tolerations", "topologySpreadConstraints", "volumeMounts",
}

func main() {
	for _, path := range os.Args[1:] {
		if err := rewrite(path); err != nil {
			fmt.Fprintf(os.Stderr, "tightening %s: %v\n", path, err)
			os.Exit(1)
		}
	}
}

func rewrite(path string) error {
	generated, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	// Without the status, which the API server owns.
	var crd struct {
		metav1.TypeMeta `json:",inline"`
		Metadata        metav1.ObjectMeta                            `json:"metadata"`
		Spec            apiextensionsv1.CustomResourceDefinitionSpec `json:"spec"`
	}
	if err := yaml.UnmarshalStrict(generated, &crd); err != nil {
		return err
	}
	for _, version := range crd.Spec.Versions {
		tighten(version.Schema.OpenAPIV3Schema, "", false)
	}
	tightened, err := yaml.Marshal(crd)
	if err != nil {
		return err
	}
	return os.WriteFile(path, tightened, 0o644)
}

func tighten(schema *apiextensionsv1.JSONSchemaProps, field string, imported bool) {
	if imported {
		schema.Description = ""
	}
	switch {
	case schema.XIntOrString && strings.Contains(schema.Pattern, "KMGTPE"):
		*schema = quantity(schema.Description, !imported && (field == "memory" || field == "size"))
	case schema.XIntOrString:
		schema.MaxLength, schema.Minimum, schema.Maximum = new(int64(32)), new(0.0), new(float64(math.MaxInt32))
		if field == "provides" {
			schema.Pattern = portPattern
		}
	case schema.Format == "int32" || schema.Format == "int64":
		// Kubernetes 1.34 does not hold a number to its format.
		limit := map[string]float64{"int32": math.MaxInt32, "int64": 1 << 53}[schema.Format]
		schema.Minimum, schema.Maximum = cmp.Or(schema.Minimum, new(-limit)), cmp.Or(schema.Maximum, &limit)
	case field == "lifetime" || field == "maxLifetime":
		schema.Pattern, schema.MinLength, schema.MaxLength = durationPattern, new(int64(2)), new(int64(32))
	case schema.Format == "date-time":
		schema.Pattern = timePattern
	}

	imported = imported || slices.Contains(importedFields, field)
	for name, property := range schema.Properties {
		tighten(&property, name, imported)
		schema.Properties[name] = property
	}
	if schema.Items != nil {
		tighten(schema.Items.Schema, field, imported)
	}
	if schema.AdditionalProperties != nil && schema.AdditionalProperties.Schema != nil {
		tighten(schema.AdditionalProperties.Schema, field, imported)
	}
}
