package record

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
)

// read is zero if the annotation is absent or spoiled, even if a part of it could be read.
func read[T any](object *metav1.ObjectMeta, key string) T {
	var found, none T
	if text, ok := object.Annotations[key]; !ok || json.Unmarshal([]byte(text), &found) != nil {
		return none
	}
	return found
}

func write[T any](object *metav1.ObjectMeta, key string, value T) {
	text, err := json.Marshal(value)
	utilruntime.Must(err)
	metav1.SetMetaDataAnnotation(object, key, string(text))
}
