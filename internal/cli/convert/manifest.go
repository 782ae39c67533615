package convert

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/internal/cli/check"
	"github.com/podstead/podstead/internal/workload/input"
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
	document, err := r.document()
	if err != nil {
		return err
	}
	var problems []error
	for _, problem := range input.Judge(document, metav1.NamespaceDefault).Problems {
		problems = append(problems, fmt.Errorf("the Workload %s would be refused: %s", r.Workload.Name, problem))
	}
	return errors.Join(problems...)
}

// Validate has the errors that `podstead check` finds in all the Workloads together.
func (c Conversion) Validate(ctx context.Context) error {
	request := check.Request{Namespace: metav1.NamespaceDefault}
	for _, result := range c.Results {
		document, err := result.document()
		if err != nil {
			return err
		}
		request.Documents = append(request.Documents, document)
	}
	report, err := check.Run(ctx, request)
	problems := []error{err}
	for _, finding := range report.Findings {
		if finding.Severity == check.Error {
			problems = append(problems, fmt.Errorf("the Workload %s would be refused: %s", finding.Workload, finding.Message))
		}
	}
	return errors.Join(problems...)
}

func (r Result) document() (input.Document, error) {
	text, err := r.Manifest()
	if err != nil {
		return input.Document{}, err
	}
	documents, err := input.Read([]string{"-"}, bytes.NewReader(text))
	if err != nil {
		return input.Document{}, err
	}
	documents[0].File = "Workload/" + r.Workload.Name
	return documents[0], nil
}
