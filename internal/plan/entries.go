package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// Entry is one value of a tenant's guardrails.
type Entry struct {
	// Path names the entry as spec.unset does, such as quota.pods.
	Path   string
	Value  string
	Origin Origin
}

// Origin says which object gives an Entry.
type Origin string

// The origins of an Entry.
const (
	FromTenant  Origin = "tenant"
	FromProfile Origin = "profile"
	FromTeam    Origin = "team"
)

// Without returns a profile's guardrails less the entries that a tenant unsets.
// idle lists those that name nothing in the profile.
func Without(profile v1alpha1.Guardrails, unset []v1alpha1.ProfileEntry) (rest v1alpha1.Guardrails, idle []string) {
	if len(unset) == 0 {
		return profile, nil
	}
	asked, found := sets.New[string](), sets.New[string]()
	for _, entry := range unset {
		asked.Insert(strings.TrimSpace(string(entry)))
	}
	rest = filter(profile, func(field, key, _ string) (keep bool) {
		// A key may have dots of its own, so only the field is cut into parts.
		parent, _, _ := strings.Cut(field, ".")
		names := asked.Intersection(sets.New(parent, field, path(field, key)))
		maps.Copy(found, names)
		return len(names) == 0
	})
	return rest, sets.List(asked.Difference(found))
}

// Origins lists the guardrails that a tenant is to have, sorted by path, and says where each comes from.
func Origins(spec v1alpha1.TenantNamespaceSpec, profile v1alpha1.Guardrails, team []v1alpha1.Member) []Entry {
	inherited, _ := Without(profile, spec.Unset)
	inForce := sets.New(Entries(Merge(spec.Guardrails, inherited))...)
	inForce.Insert(Entries(v1alpha1.Guardrails{Members: team})...)

	// An entry that several give counts as the first one's.
	var entries []Entry
	for _, source := range []struct {
		origin Origin
		gives  v1alpha1.Guardrails
	}{{FromTenant, spec.Guardrails}, {FromProfile, inherited}, {FromTeam, v1alpha1.Guardrails{Members: team}}} {
		for _, entry := range Entries(source.gives) {
			if inForce.Has(entry) {
				inForce.Delete(entry)
				entries = append(entries, Entry{entry.Path, entry.Value, source.origin})
			}
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Value, b.Value)) })
	return entries
}

// Entries lists what guardrails set, without origins.
func Entries(g v1alpha1.Guardrails) (entries []Entry) {
	filter(g, func(field, key, value string) bool {
		entries = append(entries, Entry{Path: path(field, key), Value: value})
		return true
	})
	return entries
}

func path(field, key string) string {
	if key == "" {
		return field
	}
	return field + "." + key
}

// A chooser says whether to keep an entry. The key is empty where the field has a single value.
type chooser func(field, key, value string) bool

// filter returns a copy of the guardrails with the entries that keep chooses. It is the one place that names them all.
func filter(original v1alpha1.Guardrails, keep chooser) v1alpha1.Guardrails {
	g := original.DeepCopy()
	g.Members = slices.DeleteFunc(g.Members, func(member v1alpha1.Member) bool {
		value := fmt.Sprintf("%s (%s)", member.Role, member.Kind)
		if member.Namespace != "" {
			value = fmt.Sprintf("%s (%s of %s)", member.Role, member.Kind, member.Namespace)
		}
		return !keep("members", member.Name, value)
	})
	filterMap("quota", g.Quota, keep)
	filterMap("containerDefaults.requests", orZero(g.ContainerDefaults).Requests, keep)
	filterMap("containerDefaults.limits", orZero(g.ContainerDefaults).Limits, keep)
	filterValue("networkIsolation", &g.NetworkIsolation, keep)
	filterValue("podSecurity", &g.PodSecurity, keep)
	filterValue("pullSecretFrom", &g.PullSecretFrom, keep)
	g.EnvironmentsFrom = filterList("environmentsFrom", g.EnvironmentsFrom, keep)
	filterMap("namespaceMetadata.labels", orZero(g.NamespaceMetadata).Labels, keep)
	filterMap("namespaceMetadata.annotations", orZero(g.NamespaceMetadata).Annotations, keep)
	if accounts := g.ServiceAccounts; accounts != nil {
		filterMap("serviceAccounts.annotations", accounts.Annotations, keep)
		accounts.ImagePullSecrets = slices.DeleteFunc(accounts.ImagePullSecrets, func(secret v1alpha1.SecretReference) bool {
			return !keep("serviceAccounts.imagePullSecrets", secret.Name, secret.Name)
		})
	}
	if routes := g.Routes; routes != nil {
		routes.Hosts = filterList("routes.hosts", routes.Hosts, keep)
		routes.PathPrefixes = filterList("routes.pathPrefixes", routes.PathPrefixes, keep)
		if routes.Anywhere != nil && !keep("routes.anywhere", "", strconv.FormatBool(*routes.Anywhere)) {
			routes.Anywhere = nil
		}
	}
	return *g
}

func filterMap[V ~string](field string, entries map[string]V, keep chooser) {
	maps.DeleteFunc(entries, func(key string, value V) bool { return !keep(field, key, string(value)) })
}

func filterList[V ~string](field string, entries []V, keep chooser) []V {
	return slices.DeleteFunc(entries, func(value V) bool { return !keep(field, string(value), string(value)) })
}

func filterValue[V ~string](field string, value *V, keep chooser) {
	if *value != "" && !keep(field, "", string(*value)) {
		*value = ""
	}
}
