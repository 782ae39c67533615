package input

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/podstead/podstead/internal/shared/manifests"
)

// definition is a CRD, made ready to judge objects with the API server's own code.
type definition struct {
	namespaced bool
	structure  *structural.Structural
	schema     validation.SchemaCreateValidator
	rules      *rules
	// proven has each part that has passed as a key.
	proven sync.Map
}

// definitions are by kind. Each is compiled when it is first needed.
var definitions = sync.OnceValue(func() map[string]func() *definition {
	all := map[string]func() *definition{}
	for _, crd := range manifests.CRDs() {
		all[crd.Spec.Names.Kind] = sync.OnceValue(func() *definition { return compile(crd) })
	}
	return all
})

func compile(crd *apiextensionsv1.CustomResourceDefinition) *definition {
	var properties apiextensions.JSONSchemaProps
	utilruntime.Must(apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(crd.Spec.Versions[0].Schema.OpenAPIV3Schema, &properties, nil))
	structure, err := structural.NewStructural(&properties)
	utilruntime.Must(err)
	_, schema, err := validation.NewSchemaValidator(&properties)
	utilruntime.Must(err)
	return &definition{
		namespaced: crd.Spec.Scope == apiextensionsv1.NamespaceScoped,
		structure:  structure,
		schema:     boundedValidator{schema},
		rules:      rulesOf(structure, true),
	}
}

// admit takes the steps of a create with strict field validation. It returns the object as it
// would be stored, or nil if its values are refused. Fields that are unknown are left out.
func (d *definition) admit(document Document, namespace string) (map[string]any, []Problem) {
	encoded, err := json.Marshal(document.Object.Object)
	utilruntime.Must(err)
	if len(encoded) > MaxObjectBytes {
		return nil, []Problem{{BreaksSchema, "", fmt.Sprintf("it is over the %d MiB that the API server takes; move large values to a ConfigMap or a volume", MaxObjectBytes>>20)}}
	}
	object := document.Object.DeepCopy()
	delete(object.Object, "status")
	explainer := explainer{written: document.Object.Object, structure: d.structure}
	problems := document.repeatedKeys()

	meta, _, unknown, err := objectmeta.GetObjectMetaWithOptions(object.Object, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err != nil {
		return nil, append(problems, explainer.malformedMetadata(err))
	}
	if meta == nil {
		meta = &metav1.ObjectMeta{}
	}
	if !d.namespaced {
		meta.Namespace = ""
	} else if meta.Namespace == "" {
		meta.Namespace = namespace
	}
	// What `kubectl get` printed belongs to the object that it came from.
	meta.UID, meta.ResourceVersion, meta.ManagedFields = "", "", nil
	utilruntime.Must(objectmeta.SetObjectMeta(object.Object, meta))

	unknown = append(unknown, pruning.PruneWithOptions(object.Object, d.structure, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})...)
	defaulting.PruneNonNullableNullsWithoutDefaults(object.Object, d.structure)
	defaulting.Default(object.Object, d.structure)
	delete(object.Object, "status")

	refusals := apivalidation.ValidateObjectMeta(meta, d.namespaced, apivalidation.NameIsDNSSubdomain, field.NewPath("metadata"))
	if !d.passesQuickly(object.Object) {
		refusals = slices.Concat(refusals,
			validation.ValidateCustomResource(nil, object.Object, d.schema),
			listtype.ValidateListSetsAndMaps(nil, d.structure, object.Object))
		if !slices.ContainsFunc(refusals, blocksRules) {
			refusals = append(refusals, d.brokenRules(object.Object, nil)...)
		}
	}
	problems = append(problems, explainer.explain(unknown, refusals)...)
	if len(refusals) > 0 {
		return nil, problems
	}
	return object.Object, problems
}

// brokenRules runs the CEL rules. For a new object, old is nil.
func (d *definition) brokenRules(object, old any) field.ErrorList {
	broken, _ := d.rules.validator(object).Validate(context.Background(), nil, d.structure, object, old, celconfig.RuntimeCELCostBudget)
	return broken
}

// blocksRules reports whether an object with this fault lacks the shape that the CEL rules count on.
func blocksRules(refusal *field.Error) bool {
	return slices.Contains([]field.ErrorType{
		field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTooLong, field.ErrorTypeTooMany, field.ErrorTypeTypeInvalid,
	}, refusal.Type)
}
