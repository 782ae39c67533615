// Package charts embeds the generated parts of the Helm chart, so that the chart and the programs install the same things.
package charts

import _ "embed"

// The output of controller-gen.
var (
	//go:embed podstead/generated/podstead.dev_workloads.yaml
	WorkloadCRD []byte
	//go:embed podstead/generated/podstead.dev_secretclasses.yaml
	SecretClassCRD []byte
	//go:embed podstead/generated/role.yaml
	OperatorRole []byte
)

// Defaults is what Helm renders from the default values, without the CRDs.
//
//go:embed defaults.yaml
var Defaults []byte
