package convert

import (
	"bytes"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/internal/input"
)

// Manifest is the Workload as a YAML document, headed by what it lost.
func (r Result) Manifest() ([]byte, error) {
	text := []byte("---\n")
	for _, note := range r.Notes {
		if note.Lost {
			// Quoting keeps a name with a line break in it from ending the comment.
			quoted := fmt.Sprintf("%+q", note.String())
			text = fmt.Appendf(text, "# %s\n", quoted[1:len(quoted)-1])
		}
	}
	body, err := yaml.Marshal(r.Workload)
	return append(text, body...), err
}

// Validate says why the API server or the operator would refuse the Workload.
func (r Result) Validate() error {
	text, err := r.Manifest()
	if err != nil {
		return err
	}
	documents, err := input.Read([]string{"-"}, bytes.NewReader(text))
	if err != nil {
		return err
	}
	var problems []error
	for _, problem := range input.Judge(documents[0], metav1.NamespaceDefault).Problems {
		problems = append(problems, fmt.Errorf("the Workload %s would be refused: %s", r.Workload.Name, problem))
	}
	return errors.Join(problems...)
}
