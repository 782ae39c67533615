// Package manifests holds what a cluster needs before the operator can run: the CRDs and its role.
package manifests

//go:generate go run sigs.k8s.io/controller-tools/cmd/controller-gen@v0.23.0 object crd rbac:roleName=podstead-operator paths=../../api/... paths=../controller/... output:crd:dir=generated output:rbac:dir=generated
//go:generate go run ./tighten generated/podstead.dev_workloads.yaml generated/podstead.dev_secretclasses.yaml

import (
	"bytes"
	_ "embed"

	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/yaml"
)

var (
	//go:embed generated/podstead.dev_workloads.yaml
	workloads []byte
	//go:embed generated/podstead.dev_secretclasses.yaml
	secretClasses []byte
	//go:embed generated/role.yaml
	role []byte

	crds = [][]byte{workloads, secretClasses}
)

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
	return decode[rbacv1.ClusterRole](role)
}

func decode[T any](embedded []byte) *T {
	object := new(T)
	utilruntime.Must(yaml.UnmarshalStrict(embedded, object))
	return object
}
