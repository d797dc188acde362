package fission

import (
	"fmt"
	"strings"
	"testing"
)

func listing(namespaces string) *Installation {
	executor := deployment("executor", "HELM_RELEASE_NAME=faas", "FISSION_DEFAULT_NAMESPACE=default", "FISSION_RESOURCE_NAMESPACES="+namespaces)
	executor.Labels = map[string]string{"chart": "fission-all-1.22.0"}
	return detect(executor)
}

func TestHelmCommands(t *testing.T) {
	const upgrade = "helm upgrade faas fission-charts/fission-all --namespace fission --version 1.22.0 --reuse-values "
	var many []string
	for i := range 500 {
		many = append(many, fmt.Sprintf("team-%d", i))
	}
	broken := listing("default,a,gone,going")
	broken.FindGone(func(name string) bool { return !strings.HasPrefix(name, "go") })
	for name, test := range map[string]struct{ got, want string }{
		"list the first":         {listing("default").ListCommand("a"), "--set 'additionalFissionNamespaces={a}'"},
		"list one more":          {listing("default,c,a").ListCommand("b"), "--set 'additionalFissionNamespaces={a,b,c}'"},
		"list a listed one":      {listing("default,a").ListCommand("a"), "--set 'additionalFissionNamespaces={a}'"},
		"list beside a gone one": {broken.ListCommand("b"), "--set 'additionalFissionNamespaces={a,b}'"},
		"unlist one of two gone": {broken.UnlistCommand("gone"), "--set 'additionalFissionNamespaces={a}'"},
		"unlist":                 {listing("default,a,a-b").UnlistCommand("a"), "--set 'additionalFissionNamespaces={a-b}'"},
		"unlist the last":        {listing("default,a").UnlistCommand("a"), "--set-json 'additionalFissionNamespaces=[]'"},
		"unlist the default":     {listing("default").UnlistCommand("default"), "--set defaultNamespace=ANOTHER_NAMESPACE"},
		"stop the pruner":        {listing("default").StopPrunerCommand(), "--set storagesvc.archivePruner.enabled=false"},
		"a list too long for a message": {
			listing(strings.Join(many, ",")).ListCommand("a"),
			"--values values.yaml # first add a to additionalFissionNamespaces in values.yaml",
		},
	} {
		if test.got != upgrade+test.want {
			t.Errorf("%s:\n got %s\nwant %s", name, test.got, upgrade+test.want)
		}
	}
}
