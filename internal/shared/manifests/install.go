package manifests

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/podstead/podstead/charts"
)

// DefaultNamespace is the namespace that the chart's defaults are rendered for.
const DefaultNamespace = "podstead-system"

// namespaceYAML is never pruned, since the certificate authorities would go with it.
const namespaceYAML = `apiVersion: v1
kind: Namespace
metadata:
  name: %q
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
`

var (
	imageLine      = regexp.MustCompile(`image: (\S+):(\S+)\n`)
	imageReference = regexp.MustCompile(`^[[:alnum:]\[][\w.:/@\[\]-]*$`)
	release        = regexp.MustCompile(`^v?(\d+\.\d+\.\d+(-[\w.-]+)?)$`)
	pseudoVersion  = regexp.MustCompile(`\d{14}-[0-9a-f]{12}$`)
)

// Image is the operator's image for a version of Podstead. What is not a release gets the chart's.
func Image(version string) string {
	chart := imageLine.FindSubmatch(charts.Defaults)
	tag := string(chart[2])
	if match := release.FindStringSubmatch(version); match != nil && !pseudoVersion.MatchString(version) {
		tag = match[1]
	}
	return string(chart[1]) + ":" + tag
}

// Install is a namespace, the CRDs and what the chart installs by default, as one YAML stream.
func Install(namespace, image string) ([]byte, error) {
	if problems := validation.IsDNS1123Label(namespace); len(problems) > 0 {
		return nil, fmt.Errorf("%q cannot name a namespace: %s", namespace, problems[0])
	}
	if !imageReference.MatchString(image) {
		return nil, fmt.Errorf("%q cannot name an image: write REPOSITORY:TAG or REPOSITORY@DIGEST", image)
	}
	_, defaults, _ := strings.Cut(string(charts.Defaults), "---\n")
	var out bytes.Buffer
	fmt.Fprintf(&out, namespaceYAML+"---\n%s---\n", namespace, CRDYAML())
	out.WriteString(strings.NewReplacer(
		"namespace: "+DefaultNamespace+"\n", "namespace: "+strconv.Quote(namespace)+"\n",
		imageLine.FindString(defaults), "image: "+strconv.Quote(image)+"\n",
	).Replace(defaults))
	return out.Bytes(), nil
}
