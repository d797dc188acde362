package forecast

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/entries"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/inspect"
	"github.com/fission-tenancy/fission-tenancy/internal/routes"
)

// outlook is what the controller makes of one tenant.
type outlook struct {
	// entries are its state, its profile and team, and its merged guardrails.
	entries entries.Entries
	// problems fail the tenant. So do limits, pull and members, which the controller tells of last.
	problems              []plan.Problem
	limits, pull, members *plan.Problem
	notes                 []string

	// held says that its profile or team cannot be had, so that it keeps the guardrails that it has.
	held bool
	// quota is what it asks of its team's budget. asks is false where it asks for nothing.
	quota v1alpha1.ResourceList
	asks  bool
}

func (o *outlook) fail(problem *plan.Problem) {
	if problem != nil {
		o.problems = append(o.problems, *problem)
	}
}

// failure gives the reason that the controller would, or nil.
func (o *outlook) failure() *Failure {
	var last []plan.Problem
	for _, problem := range []*plan.Problem{o.limits, o.pull, o.members} {
		if problem != nil {
			last = append(last, *problem)
		}
	}
	slices.SortFunc(last, func(a, b plan.Problem) int { return cmp.Compare(a.Reason, b.Reason) })
	return (*Failure)(plan.Together(slices.Concat(o.problems, last)))
}

// judge gives the outlook of every tenant, and the routes that each would hold.
func (w *World) judge() (map[string]*outlook, *routes.Assignment) {
	outlooks := map[string]*outlook{}
	for name, tenant := range w.Tenants {
		if err := w.Setup.Controller.Refusal(name); err != nil {
			outlooks[name] = &outlook{problems: []plan.Problem{{Reason: v1alpha1.ReasonNamespaceRefused, Message: err.Error()}}}
			continue
		}
		outlooks[name] = w.judgeAlone(tenant, w.Resolve(tenant))
	}
	w.shareBudgets(outlooks)
	assigned, conflicts := routes.Assign(w.RouteAsks(w.Tenants, w.Setup.Controller))
	for name, conflict := range conflicts {
		if tenant := w.Tenants[name]; tenant != nil && !plan.Leaving(tenant) {
			outlooks[name].fail(conflict)
		}
	}
	// A suspended tenant stays Removed whatever is wrong with its guardrails.
	for name, o := range outlooks {
		if failure := o.failure(); failure != nil && failure.Reason != v1alpha1.ReasonNamespaceRefused && w.Tenants[name].Spec.State == v1alpha1.StateSuspended {
			o.notes = append(o.notes, fmt.Sprintf("It would fail when resumed (%s): %s.", failure.Reason, failure.Message))
			o.problems, o.limits, o.pull, o.members = nil, nil, nil, nil
		}
		if o.failure() == nil {
			o.fail(w.stillServed(w.Tenants[name]))
		}
	}
	return outlooks, assigned
}

// stillServed says what would keep a tenant from being suspended or offboarded, or returns nil.
func (w *World) stillServed(tenant *v1alpha1.TenantNamespace) *plan.Problem {
	namespace, released := w.Namespaces[tenant.Name], plan.Leaving(tenant) && tenant.Spec.RemovalStrategy == v1alpha1.RemovalStrategyTrackOnly
	if plan.StoppedAs(tenant) == "" || released || tenant.DeletionTimestamp != nil || namespace == nil || namespace.DeletionTimestamp != nil {
		return nil
	}
	source, message := plan.Standing{Tenant: tenant, Before: plan.Carried(tenant.Status), Namespace: namespace, Fission: w.Setup.Fission}.StillServed()
	if source == "" {
		return nil
	}
	return &plan.Problem{Reason: v1alpha1.ReasonStillServed, Message: strings.TrimSuffix(message, ".")}
}

// judgeAlone leaves out what depends on other tenants.
func (w *World) judgeAlone(tenant *v1alpha1.TenantNamespace, resolved plan.Resolution) *outlook {
	name, namespace := tenant.Name, w.Namespaces[tenant.Name]
	o := &outlook{entries: entries.Entries{"state": string(cmp.Or(tenant.Spec.State, v1alpha1.StateOnboarded))}}
	switch {
	case plan.Leaving(tenant):
		return o
	case namespace == nil && (tenant.Status.NamespaceUID != "" || tenant.Spec.NamespacePolicy == v1alpha1.NamespacePolicyExisting):
		o.notes = append(o.notes, "The namespace does not exist, and the controller will not make it.")
	case namespace == nil:
		o.notes = append(o.notes, "The controller makes the namespace.")
	}
	o.entries.Add("", struct {
		Profile string `json:"profile,omitempty"`
		Team    string `json:"team,omitempty"`
	}{resolved.Profile, tenant.Spec.Team}).AddGuardrails(w.Origins(tenant))
	if o.held = resolved.Hold != nil; o.held {
		o.fail(resolved.Hold)
		return o
	}

	if namespace != nil {
		namespace = plan.Additions(tenant.Status.Additions).Namespace(namespace)
	}
	circumstances := plan.Circumstances{
		Tenant: name, Wanted: resolved.Wanted, Served: plan.MayHavePods(tenant.Status),
		Namespace: namespace, Quotas: w.Quotas[name], LimitRanges: w.LimitRanges[name],
		Fission: w.Setup.Fission, Fetcher: plan.Fetcher(w.Setup.Fission.FetcherVariables), Kinds: w.kinds,
	}
	for _, component := range plan.Components {
		circumstances.Access = append(circumstances.Access, w.Setup.Plan(component.Name, name))
	}
	verdict := plan.Judge(circumstances)
	o.problems, o.limits = w.conflicts(name, circumstances.Access), plan.Together(verdict.Problems)
	o.members = w.barred(name, resolved.Wanted.Members)
	o.notes = slices.Concat(o.notes, verdict.Notes, w.waits(name, circumstances.Access))
	if source := resolved.Wanted.PullSecretFrom; source != "" && w.sharedSecrets != nil && !w.sharedSecrets.Has(source) {
		o.pull = &plan.Problem{Reason: v1alpha1.ReasonPullSecretNotShared, Message: fmt.Sprintf(
			"namespace %s has no pull Secret %s with the label %s=true: create it, or label it", w.Setup.Controller.Namespace, source, v1alpha1.LabelShared)}
	}
	if o.asks = namespace != nil || tenant.Status.NamespaceUID == ""; verdict.Quota != nil {
		o.quota = plan.HeldByQuota(verdict.Quota).Quota
	}
	return o
}

// barred says why some of a tenant's members would get no access, or returns nil.
func (w *World) barred(tenant string, members []v1alpha1.Member) *plan.Problem {
	bindings := cluster.ByName(w.Bindings[tenant])
	for _, role := range plan.Roles {
		_, leftOut := plan.WithoutNewcomers(plan.MemberBinding(tenant, role, members, nil), bindings[plan.RoleName(role)])
		if bar := w.Setup.Bar(tenant, role); bar != nil && leftOut {
			return bar
		}
	}
	return nil
}

// conflicts finds somebody else's RoleBindings that have a name which Fission needs, and do not serve.
func (w *World) conflicts(tenant string, access []plan.Access) (problems []plan.Problem) {
	for _, component := range access {
		for _, want := range component.Bindings {
			for _, have := range w.Bindings[tenant] {
				if have.Name != want.Name || marks.OwnerOf(have) != marks.Foreign {
					continue
				}
				if lack := inspect.BindingLacks(have, want); lack != "" {
					problems = append(problems, plan.Problem{
						Reason: v1alpha1.ReasonConflict, Message: fmt.Sprintf("RoleBinding %s/%s is somebody else's, and %s", tenant, have.Name, lack),
					})
				}
			}
		}
	}
	return problems
}

// waits says what in Fission's setup would keep a tenant from being Active.
func (w *World) waits(tenant string, access []plan.Access) (notes []string) {
	installation := w.Setup.Fission
	if slices.ContainsFunc(access, func(a plan.Access) bool { return a.Static }) && len(installation.ListedBy(tenant)) == 0 {
		notes = append(notes, "It waits until Fission's static list has the namespace ("+v1alpha1.ReasonRestartRequired+").")
	}
	if installation.Dynamic() && installation.Prunes(tenant) && !w.Setup.Controller.AcceptArchivePruning {
		notes = append(notes, "It waits until Fission's archive pruner is off ("+v1alpha1.ReasonArchivePrunerEnabled+").")
	}
	return notes
}

// shareBudgets hands out each team's budget in the order of the tenants' names. Where it
// does not suffice, the controller fails as many tenants, though not always the same ones.
func (w *World) shareBudgets(outlooks map[string]*outlook) {
	holdings, waiting := map[string]map[string]v1alpha1.ResourceList{}, []string{}
	for team := range w.Teams {
		holdings[team] = map[string]v1alpha1.ResourceList{}
	}
	for _, name := range slices.Sorted(maps.Keys(w.Tenants)) {
		tenant := w.Tenants[name]
		// A tenant that leaves its team, or is offboarded, gives back what it holds.
		counted := outlooks[name].asks || (plan.Counted(tenant) && !plan.Leaving(tenant))
		if team := holdings[tenant.Spec.Team]; team != nil && counted {
			team[name] = plan.Holding(tenant, tenant.Spec.Team, w.ownQuota(name))
			if outlooks[name].asks {
				waiting = append(waiting, name)
			}
		}
	}
	// One tenant's lower quota makes room for another's, so those that were refused try again.
	refusals := map[string]*plan.Problem{}
	for tried := 0; tried != len(waiting); {
		tried = len(waiting)
		waiting = slices.DeleteFunc(waiting, func(name string) (granted bool) {
			tenant := w.Tenants[name]
			team := holdings[tenant.Spec.Team]
			held := team[name]
			delete(team, name)
			if refusals[name] = plan.Allot(w.Teams[tenant.Spec.Team], tenant, outlooks[name].quota, slices.Collect(maps.Values(team))); refusals[name] == nil {
				held = outlooks[name].quota
			}
			team[name] = held
			return refusals[name] == nil
		})
	}
	for name, refusal := range refusals {
		outlooks[name].limits = cmp.Or(refusal, outlooks[name].limits)
	}
}

// ownQuota returns the ResourceQuota that the controller keeps in a namespace, or nil.
func (w *World) ownQuota(namespace string) *corev1.ResourceQuota {
	for _, quota := range w.Quotas[namespace] {
		if quota.Name == plan.ObjectName && marks.OwnerOf(quota) == marks.Ours {
			return quota
		}
	}
	return nil
}
