package plan

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// Kinds holds the resources that a cluster serves, under the names that follow count/ in a
// quota, such as deployments.apps. It is nil where the cluster has not been asked.
type Kinds map[string]Kind

// Kind is what Kinds knows of one resource.
type Kind struct {
	// Countable says whether a quota can count its objects.
	Countable bool
	// Aliases are the other names that kubectl knows it by, in lower case.
	Aliases []string
}

// usualKinds spares most tenants a look at the cluster's discovery, and holds while Fission is yet to be installed.
var usualKinds = func() Kinds {
	kinds := Kinds{}
	for name := range strings.FieldsSeq(`functions.fission.io packages.fission.io environments.fission.io httptriggers.fission.io timetriggers.fission.io
		messagequeuetriggers.fission.io kuberneteswatchtriggers.fission.io canaryconfigs.fission.io
		pods services secrets configmaps serviceaccounts persistentvolumeclaims deployments.apps replicasets.apps jobs.batch rolebindings.rbac.authorization.k8s.io`) {
		kinds[name] = Kind{Countable: true, Aliases: []string{strings.TrimSuffix(schema.ParseGroupResource(name).Resource, "s")}}
	}
	return kinds
}()

// KindsOf reads the answer of a cluster's discovery.
func KindsOf(lists []*metav1.APIResourceList) Kinds {
	kinds := Kinds{}
	for _, list := range lists {
		version, _ := schema.ParseGroupVersion(list.GroupVersion) // Discovery has only valid ones.
		for _, served := range list.APIResources {
			if strings.Contains(served.Name, "/") {
				continue
			}
			// The quota controller counts what it can watch, and leaves out Events.
			countable := served.Namespaced && slices.Contains(served.Verbs, "watch") && served.Kind != "Event"
			kinds[version.WithResource(served.Name).GroupResource().String()] = Kind{countable, append(slices.Clone(served.ShortNames), strings.ToLower(served.Kind))}
		}
	}
	return kinds
}

// NeedsKinds says whether the guardrails count a resource that only the cluster can vouch for.
func NeedsKinds(g v1alpha1.Guardrails) bool { return len(Kinds(nil).Lack(g.Quota)) > 0 }

// Lack lists, sorted, the keys of a quota that count a resource which is not known to be served.
func (k Kinds) Lack(quota v1alpha1.ResourceList) (keys []string) {
	for key := range quota {
		if name, isCount := strings.CutPrefix(key, "count/"); isCount {
			if _, served := k[name]; !served && !usualKinds[name].Countable {
				keys = append(keys, key)
			}
		}
	}
	slices.Sort(keys)
	return keys
}

// countMistake says why count/NAME limits nothing and never will. A resource that
// is like none that the cluster serves is no mistake, since its CRD may come later.
func (k Kinds) countMistake(name string) string {
	known := Overlay(usualKinds, k)
	if kind, served := known[name]; served && kind.Countable {
		return ""
	} else if served {
		return "limits nothing, since a quota cannot count that resource: take it out"
	}

	typed := schema.ParseGroupResource(strings.ToLower(name))
	for _, candidates := range []Kinds{usualKinds, k} {
		for _, candidate := range slices.Sorted(maps.Keys(candidates)) {
			meant, kind := schema.ParseGroupResource(candidate), candidates[candidate]
			sameResource := typed.Resource == meant.Resource || slices.Contains(kind.Aliases, typed.Resource)
			// The group may be cut short, have a version in front, or have a slip in it.
			sameGroup := strings.HasPrefix(meant.Group, typed.Group) || strings.HasSuffix(typed.Group, "."+meant.Group) || oneSlipApart(typed.Group, meant.Group)
			if kind.Countable && (sameResource && sameGroup || typed.Group == meant.Group && oneSlipApart(typed.Resource, meant.Resource)) {
				return "limits nothing: write count/" + candidate
			}
		}
	}
	if typed.Group == "" && k != nil {
		return "limits nothing: write count/RESOURCE.GROUP, as `kubectl api-resources -o name` prints it"
	}
	return ""
}

// oneSlipApart says whether two names differ in at most two neighbouring letters, as one slip of the hand leaves them.
func oneSlipApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return swapped || (len(a) <= 1 && len(b) <= 1)
}
