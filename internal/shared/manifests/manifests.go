// Package manifests holds what a cluster needs for the operator: the CRDs, its role and the rest of the install.
package manifests

//go:generate go run sigs.k8s.io/controller-tools/cmd/controller-gen@v0.23.0 object crd rbac:roleName=podstead-operator paths=../../../api/... paths=../../operator/... output:crd:dir=../../../charts/podstead/generated output:rbac:dir=../../../charts/podstead/generated
//go:generate go run ../../../hack/tighten ../../../charts/podstead/generated/podstead.dev_workloads.yaml ../../../charts/podstead/generated/podstead.dev_secretclasses.yaml
//go:generate go run ../../../hack/chartgen ../../../bin/stock/bin/helm ../../../charts
//go:generate go run ../../../hack/reference ../../../schema/podstead.schema.json ../../../docs/reference/api.md

import (
	"bytes"

	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/charts"
)

var crds = [][]byte{charts.WorkloadCRD, charts.SecretClassCRD}

// CRDYAML is every CRD, as one YAML stream.
func CRDYAML() []byte {
	return bytes.Join(crds, []byte("---\n"))
}

// CRDs is every CRD.
func CRDs() []*apiextensionsv1.CustomResourceDefinition {
	var all []*apiextensionsv1.CustomResourceDefinition
	for _, crd := range crds {
		all = append(all, decode[apiextensionsv1.CustomResourceDefinition](crd))
	}
	return all
}

// OperatorRole is all that the operator may do.
func OperatorRole() *rbacv1.ClusterRole {
	return decode[rbacv1.ClusterRole](charts.OperatorRole)
}

func decode[T any](embedded []byte) *T {
	object := new(T)
	utilruntime.Must(yaml.UnmarshalStrict(embedded, object))
	return object
}
