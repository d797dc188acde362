package forecast

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/client-go/tools/cache"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/budgets"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/entries"
	"github.com/fission-tenancy/fission-tenancy/internal/podadmission"
	"github.com/fission-tenancy/fission-tenancy/internal/routes"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// outlook is what the controller makes of one tenant.
type outlook struct {
	// entries are its state, its profile and team, and its merged guardrails.
	entries entries.Entries
	// errs are what the steps of its sync would return, by condition.
	errs  map[string][]error
	notes []string
	// doubts are what could fail it, and cannot be seen from here.
	doubts []string

	// unresolved says that its profile or team cannot be had, so that it keeps the guardrails that it has.
	unresolved bool
	// budget is what it asks of its team's.
	budget budgets.Account
}

func (o *outlook) fail(err error, conditions ...string) {
	for _, condition := range conditions {
		o.errs[condition] = append(o.errs[condition], err)
	}
}

// failure gives the reason that the controller would, or nil.
func (o *outlook) failure() *Failure {
	var failed []status.Finding
	for _, condition := range status.Counted {
		if err := status.Together(o.errs[condition]...); err != nil {
			failed = append(failed, status.Finding{Condition: condition, Outcome: status.Of(err)})
		}
	}
	if len(failed) == 0 {
		return nil
	}
	return (*Failure)(status.ProblemOf(status.Cause(failed).Outcome))
}

const ofGuardrails = v1alpha1.ConditionGuardrailsReady

// judge gives the outlook of every tenant, and the routes that each would hold.
func (w *World) judge() (map[string]*outlook, *routes.Assignment) {
	outlooks := map[string]*outlook{}
	for name, tenant := range w.Tenants {
		o := &outlook{errs: map[string][]error{}, budget: budgets.Account{Tenant: tenant, InPlace: w.ownQuota(name)}}
		if err := w.Setup.Controller.Refusal(name); err != nil {
			o.fail(status.Stall(v1alpha1.ReasonNamespaceRefused, "%s", err), status.Counted...)
		} else {
			w.judgeAlone(o, tenant)
		}
		outlooks[name] = o
	}
	for name, refusal := range budgets.Settle(w.Teams, w.accounts(outlooks)) {
		outlooks[name].fail(refusal.Stall(), ofGuardrails)
	}
	assigned, conflicts := routes.Assign(w.routeAsks())
	for name, conflict := range conflicts {
		if tenant := w.Tenants[name]; tenant != nil && !standing.Leaving(tenant) {
			outlooks[name].fail(conflict.Fail(), ofGuardrails)
		}
	}
	// A suspended tenant stays Removed whatever is wrong with its guardrails.
	for name, o := range outlooks {
		if failure := o.failure(); failure != nil && failure.Reason != v1alpha1.ReasonNamespaceRefused && w.Tenants[name].Spec.State == v1alpha1.StateSuspended {
			o.notes = append(o.notes, fmt.Sprintf("It would fail when resumed (%s): %s.", failure.Reason, failure.Message))
			clear(o.errs)
		}
		o.fail(w.stillServed(w.Tenants[name]).Fail(), status.Counted...)
	}
	return outlooks, assigned
}

// routeAsks leaves out the tenants that are deleted and torn down, which frees their routes.
func (w *World) routeAsks() []routes.Ask {
	return slices.DeleteFunc(w.RouteAsks(w.Tenants, w.Setup.Controller), func(ask routes.Ask) bool {
		tenant := w.Tenants[ask.Tenant()]
		return tenant != nil && tenant.DeletionTimestamp != nil && tenant.Spec.RemovalStrategy != v1alpha1.RemovalStrategyTrackOnly
	})
}

// accounts leaves out the tenants that are offboarded, which give back their share.
func (w *World) accounts(outlooks map[string]*outlook) map[string]budgets.Account {
	accounts := map[string]budgets.Account{}
	for name, o := range outlooks {
		if !standing.Leaving(w.Tenants[name]) {
			accounts[name] = o.budget
		}
	}
	return accounts
}

// stillServed says what would keep a tenant from being suspended or offboarded, or returns nil.
func (w *World) stillServed(tenant *v1alpha1.TenantNamespace) *status.Problem {
	namespace, released := w.Namespaces[tenant.Name], standing.Leaving(tenant) && tenant.Spec.RemovalStrategy == v1alpha1.RemovalStrategyTrackOnly
	if standing.StoppedAs(tenant) == "" || released || tenant.DeletionTimestamp != nil || namespace == nil || namespace.DeletionTimestamp != nil {
		return nil
	}
	source, message := standing.Facts{Tenant: tenant, Before: plan.Carried(tenant.Status), Namespace: namespace, Fission: w.Setup.Fission}.StillServed()
	if source == "" {
		return nil
	}
	return &status.Problem{Reason: v1alpha1.ReasonStillServed, Message: strings.TrimSuffix(message, ".")}
}

// judgeAlone leaves out what depends on other tenants.
func (w *World) judgeAlone(o *outlook, tenant *v1alpha1.TenantNamespace) {
	name, namespace, resolved := tenant.Name, w.Namespaces[tenant.Name], w.Resolve(tenant)
	o.entries = entries.Entries{"state": string(cmp.Or(tenant.Spec.State, v1alpha1.StateOnboarded))}
	if tenant.Spec.Team != "" && standing.StoppedAs(tenant) != "" && w.Teams[tenant.Spec.Team] != nil && w.Teams[tenant.Spec.Team].Spec.Previews != nil {
		o.notes = append(o.notes, "Any previews that were claimed in it stop too.")
	}
	switch {
	case tenant.DeletionTimestamp != nil:
		o.entries["state"] = "Offboarded, and deleted"
		return
	case standing.Leaving(tenant):
		return
	case namespace == nil && (tenant.Status.NamespaceUID != "" || tenant.Spec.NamespacePolicy == v1alpha1.NamespacePolicyExisting):
		o.notes = append(o.notes, "The namespace does not exist, and the controller will not make it.")
	case namespace == nil:
		o.notes = append(o.notes, "The controller makes the namespace.")
	}
	o.entries.Add("", struct {
		Profile string `json:"profile,omitempty"`
		Team    string `json:"team,omitempty"`
	}{resolved.Profile, tenant.Spec.Team}).AddGuardrails(w.Origins(tenant))

	in := w.Setup.Input(tenant, namespace, resolved, w.Bindings[name])
	objects := plan.Objects(in)
	for _, object := range objects.Of(plan.KindRoleBinding) {
		o.fail(object.Problem.Stall(), object.Conditions...)
		if have := in.Bindings[object.Name]; object.Want != nil && have != nil && marks.OwnerOf(have) == marks.Foreign {
			o.fail(plan.Conflict(object.Kind, have, object.BindingLacks(have)).Fail(), object.Conditions...)
		}
	}
	if o.unresolved = resolved.Unresolved != nil; o.unresolved {
		o.fail(resolved.Unresolved.Fail(), ofGuardrails)
		return
	}

	verdict := podadmission.Judge(podadmission.Circumstances{
		Input: in, Objects: objects, Served: podadmission.MayHavePods(tenant.Status), Quotas: w.Quotas[name], LimitRanges: w.LimitRanges[name], Kinds: w.kinds,
	})
	o.fail(verdict.Problem.Stall(), ofGuardrails)
	o.notes = slices.Concat(o.notes, verdict.Notes, w.waits(in))
	w.judgeNamesakes(o, in, objects, verdict)
	w.judgePullSecret(o, resolved.Wanted.PullSecretFrom)
	w.judgeEnvironments(o, name, resolved.Wanted.EnvironmentsFrom)
	o.budget.Asks, o.budget.Quota = namespace != nil || tenant.Status.NamespaceUID == "", verdict.Allotted()
}

// judgeNamesakes looks for somebody else's objects under the names that a tenant needs, beside its RoleBindings.
func (w *World) judgeNamesakes(o *outlook, in plan.Input, objects plan.List, verdict podadmission.Verdict) {
	const differs = "its spec is not the one that the guardrails ask for"
	name := in.Tenant.Name
	if have, _ := named(w.Quotas[name], plan.ObjectName).(*corev1.ResourceQuota); verdict.Quota != nil && have != nil && marks.OwnerOf(have) == marks.Foreign &&
		!equality.Semantic.DeepEqual(have.Spec, verdict.Quota.Spec) {
		o.fail(plan.Conflict(plan.KindResourceQuota, have, differs).Fail(), ofGuardrails)
	}
	if have, _ := named(w.LimitRanges[name], plan.ObjectName).(*corev1.LimitRange); verdict.Defaults != nil && have != nil && marks.OwnerOf(have) == marks.Foreign &&
		!equality.Semantic.DeepEqual(have.Spec, verdict.Defaults.Spec) {
		o.fail(plan.Conflict(plan.KindLimitRange, have, differs).Fail(), ofGuardrails)
	}
	if w.inventory == nil {
		return
	}
	// Of these only the metadata is read. Any account serves, unless the guardrails add to it.
	for _, object := range objects {
		compared := object.Kind == plan.KindNetworkPolicy || object.Kind == plan.KindSecret || (object.Kind == plan.KindServiceAccount && in.Guardrails.Wanted.ServiceAccounts != nil)
		if have := w.inventory.Find(name, object.Kind, object.Name); compared && object.Want != nil && have != nil && marks.OwnerOf(have) == marks.Foreign {
			o.doubts = append(o.doubts, fmt.Sprintf("%s %s/%s is somebody else's, and fails the tenant unless it has what the controller would give it", object.Kind, name, object.Name))
		}
	}
}

func (w *World) judgePullSecret(o *outlook, source string) {
	switch shared, known := w.sharedSecrets[source]; {
	case source == "" || w.sharedSecrets == nil || shared:
	case !known && w.secretsUnread != nil:
		o.doubts = append(o.doubts, fmt.Sprintf("whether Secret %s is shared cannot be read: %v", source, w.secretsUnread))
	default:
		o.fail(status.Stall(v1alpha1.ReasonPullSecretNotShared,
			"namespace %s has no pull Secret %s with the label %s=true: create it, or label it", w.Setup.Controller.Namespace, source, v1alpha1.LabelShared), ofGuardrails)
	}
}

func (w *World) judgeEnvironments(o *outlook, tenant string, names []string) {
	if w.environments == nil {
		return
	}
	home := w.Setup.Controller.Namespace
	for _, name := range names {
		source := w.environments[cache.NewObjectName(home, name)]
		if source == nil && w.environmentsUnread != nil {
			o.doubts = append(o.doubts, fmt.Sprintf("whether Environment %s is shared cannot be read: %v", name, w.environmentsUnread))
			continue
		} else if source != nil && !plan.IsShared(source) {
			source = nil
		}
		if have := w.environments[cache.NewObjectName(tenant, name)]; have != nil && marks.OwnerOf(have) != marks.Ours {
			o.notes = append(o.notes, "Its own Environment "+name+" stays in the place of the shared one.")
		} else {
			o.fail(plan.UnsharedEnvironment(home, name, source).Stall(), ofGuardrails)
		}
	}
}

// waits says what in Fission's setup would keep a tenant from being Active.
func (w *World) waits(in plan.Input) (notes []string) {
	installation, name := w.Setup.Fission, in.Tenant.Name
	if slices.ContainsFunc(plan.Components, in.Static) && len(installation.ListedBy(name)) == 0 {
		notes = append(notes, "It waits until Fission's static list has the namespace ("+v1alpha1.ReasonRestartRequired+").")
	}
	if installation.Dynamic() && installation.Prunes(name) && !w.Setup.Controller.AcceptArchivePruning {
		notes = append(notes, "It waits until Fission's archive pruner is off ("+v1alpha1.ReasonArchivePrunerEnabled+").")
	}
	return notes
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
