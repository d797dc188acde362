package soak

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
	"github.com/fission-tenancy/fission-tenancy/test/framework/controlplane"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/invariant"
)

const (
	clock       = "15:04:05.000"
	trailLength = 80
)

// namespaceID is how the witness knows a tenant's namespace.
const namespaceID = "namespaces/"

// witness follows every write in the order of etcd, and so knows what existed at the very moment
// that a status turned Active, a quota was allotted, a route was given, a guardrail was lifted or a namespace was deleted.
type witness struct {
	prefix string
	// judged counts those moments.
	judged tally
	// checkStatus holds each version of a TenantNamespace to the rules of every status.
	checkStatus func(*v1alpha1.TenantNamespace) error

	mu sync.Mutex
	knowledge
	findings []error
	// alarm is called at each finding.
	alarm func()
	// resume is set while etcd is expected to restart, and is called before the first write after that.
	resume func()
}

// knowledge is all that a restore of etcd takes back.
type knowledge struct {
	tenants map[string]*testimony
	deleted map[types.UID]bool // Of namespaces.
	// claims has the time from which each claim's preview may be deleted.
	claims  map[types.UID]time.Time
	budgets map[string]budget
	// routes are those that each namespace is marked with.
	routes map[string][]string
}

func (k knowledge) clone() knowledge {
	tenants := map[string]*testimony{}
	for name, t := range k.tenants {
		copied := *t
		copied.access, copied.announced, copied.trail = maps.Clone(t.access), maps.Clone(t.announced), slices.Clone(t.trail)
		tenants[name] = &copied
	}
	return knowledge{tenants, maps.Clone(k.deleted), maps.Clone(k.claims), maps.Clone(k.budgets), maps.Clone(k.routes)}
}

// testimony is what the witness knows of one tenant.
type testimony struct {
	access map[string]presence
	// announced counts the losses that users are about to cause.
	announced map[string]int
	// activeIn is the UID of the namespace while the status is Active.
	activeIn types.UID
	// tornDown says whether the status is Removed, other than by a release.
	tornDown bool
	// declared says whether a user has applied the TenantNamespace.
	declared bool
	// madeFor is the claim that the namespace named when it was made.
	madeFor types.UID
	// allotted is the pods that the status says the tenant has of its team's budget.
	team     string
	allotted int
	// wantedTeam is the team in its spec.
	wantedTeam string
	// namespace is the UID of its latest namespace. offboarded is that one's mark.
	// leavesWithQuota says that the TenantNamespace is to be offboarded, and still names a quota or a profile.
	namespace                              types.UID
	offboarded, leavesWithQuota, routeLive bool
	trail                                  []string
}

type presence int

const (
	absent presence = iota
	present
	// takenAway is a user's doing, of which the controller may not know yet.
	takenAway
)

func newWitness(prefix string) *witness {
	return &witness{prefix: prefix, checkStatus: invariant.Check, alarm: func() {}, knowledge: knowledge{
		tenants: map[string]*testimony{}, deleted: map[types.UID]bool{}, claims: map[types.UID]time.Time{}, budgets: map[string]budget{},
		routes: map[string][]string{},
	}}
}

func startWitness(t *testing.T, prefix string) *witness {
	w := newWitness(prefix)
	started, ended := make(chan struct{}), make(chan struct{})
	w.resume = func() { close(started) }
	go func() {
		defer close(ended)
		if err := w.follow(t.Context()); !errors.Is(err, context.Canceled) {
			t.Errorf("the witness has gone blind: %v", err)
		}
	}()
	t.Cleanup(func() { <-ended })
	select {
	case <-started:
	case <-ended:
		t.FailNow()
	}
	return w
}

// follow watches etcd. After a restart it is back long before the API server, and so misses nothing.
func (w *witness) follow(ctx context.Context) error {
	for {
		err := env.Plane.Changes(ctx, func() {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.resume()
			w.resume = nil
		}, w.see)
		w.mu.Lock()
		expected := w.resume != nil
		w.mu.Unlock()
		if !expected {
			return err
		}
		if err := sleep(ctx, 20*time.Millisecond); err != nil {
			return err
		}
	}
}

// expectRestart announces one of etcd. resume runs with the witness locked.
func (w *witness) expectRestart(resume func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.resume = resume
}

// untilFinding returns a context that the first finding ends.
func (w *witness) untilFinding(ctx context.Context) context.Context {
	w.mu.Lock()
	defer w.mu.Unlock()
	ctx, w.alarm = context.WithCancel(ctx)
	return ctx
}

// find notes a finding, with the writes that led to it.
func (w *witness) find(tenant, format string, args ...any) {
	w.findings = append(w.findings, fmt.Errorf("%s %s, after:\n  %s", tenant, fmt.Sprintf(format, args...), strings.Join(w.of(tenant).trail, "\n  ")))
	w.alarm()
}

func (w *witness) of(tenant string) *testimony {
	if w.tenants[tenant] == nil {
		w.tenants[tenant] = &testimony{access: map[string]presence{}, announced: map[string]int{}}
	}
	return w.tenants[tenant]
}

// expectLoss announces that a user is about to take away a piece of access, or the namespace.
func (w *witness) expectLoss(tenant, id string) (retract func()) {
	add := func(count int) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.of(tenant).announced[id] += count
	}
	add(1)
	return func() { add(-1) }
}

// converged ends every excuse. An edit that changed nothing has announced a loss that will never come.
func (w *witness) converged() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, tenant := range w.tenants {
		tenant.endExcuses()
		clear(tenant.announced)
	}
	for team, b := range w.budgets {
		w.budgets[team] = budget{b.now, b.now}
	}
}

// endExcuses is for when the controller must know what users have taken away.
func (t *testimony) endExcuses() {
	for id, state := range t.access {
		if state == takenAway {
			t.access[id] = absent
		}
	}
}

func (w *witness) see(change controlplane.Change) {
	parts := strings.Split(change.Key, "/")
	at := slices.IndexFunc(parts, func(part string) bool { return strings.HasPrefix(part, w.prefix) })
	w.mu.Lock()
	defer w.mu.Unlock()
	if at < 1 || parts[0] == "events" {
		return
	}
	name := parts[at]
	tenant, id := w.of(name), parts[at-1]+"/"+strings.Join(parts[at+1:], "/")
	// Custom resources are JSON, which this decoder leaves nil.
	object, _, _ := scheme.Codecs.UniversalDeserializer().Decode(change.Value, nil, nil)

	note, serves := "written", change.Value != nil
	switch object := object.(type) {
	case *corev1.Namespace:
		note = w.seeNamespace(tenant, object)
	case *corev1.ResourceQuota:
		note = fmt.Sprint("written, pods ", object.Spec.Hard.Pods())
	case *rbacv1.RoleBinding:
		serves = grants[id].givenBy(object)
	}
	if change.Value == nil {
		note = "deleted"
	}
	switch parts[at-1] {
	case "namespaces":
		namespace, _ := object.(*corev1.Namespace)
		w.seeRoutes(name, namespace)
	case "tenantnamespaces":
		note = w.seeRecord(name, change.Value)
	case "tenantteams":
		w.seeTeam(change.Value)
	case "tenantclaims":
		note = w.seeClaim(change.Value)
	case "httptriggers":
		note = tenant.seeTrigger(change.Value)
	default:
		if change.Value == nil {
			w.judgeLoss(name, id)
		}
		tenant.seeAccess(id, serves)
	}
	tenant.note(id, note)
}

func (t *testimony) seeAccess(id string, serves bool) {
	announced := !serves && t.announced[id] > 0
	if announced {
		t.announced[id]--
	}
	switch before := t.access[id]; {
	case serves:
		t.access[id] = present
	case before == present && announced:
		t.access[id] = takenAway
	case before == present:
		t.access[id] = absent
	}
}

func (w *witness) seeNamespace(tenant *testimony, namespace *corev1.Namespace) (note string) {
	if _, known := w.deleted[namespace.UID]; !known {
		tenant.access = map[string]presence{member: tenant.access[member]}
		tenant.madeFor = types.UID(namespace.Annotations[v1alpha1.AnnotationClaimUID])
	}
	if namespace.DeletionTimestamp != nil && !w.deleted[namespace.UID] {
		w.judgeDeletion(namespace.Name)
	}
	tenant.namespace, tenant.offboarded = namespace.UID, namespace.Annotations[v1alpha1.AnnotationStopped] == string(v1alpha1.StateOffboarded)
	w.deleted[namespace.UID] = namespace.DeletionTimestamp != nil
	return fmt.Sprintf("%.8s %s, label %q, routes %v, stopped %q", namespace.UID, namespace.Status.Phase, namespace.Labels[v1alpha1.LabelManaged],
		routesOn(namespace), namespace.Annotations[v1alpha1.AnnotationStopped])
}

func (w *witness) seeRecord(name string, stored []byte) (note string) {
	var tenantNamespace v1alpha1.TenantNamespace
	err := json.Unmarshal(stored, &tenantNamespace)
	w.seeAllotment(name, &tenantNamespace)
	tenant := w.of(name)
	tenant.declared = isDeclared(&tenantNamespace)
	tenant.leavesWithQuota = standing.Leaving(&tenantNamespace) && (len(tenantNamespace.Spec.Quota) > 0 || tenantNamespace.Spec.Profile != "")
	before, wasTornDown := tenant.activeIn, tenant.tornDown
	if tenant.activeIn, tenant.tornDown = "", false; err != nil {
		return "deleted"
	}
	// A new TenantNamespace is stored without a status, and gets the default one when it is read.
	if err := w.checkStatus(&tenantNamespace); err != nil && tenantNamespace.Status.Phase != "" {
		w.find(name, "has a status that breaks the invariants: %v\n%s", err, testenv.Describe(&tenantNamespace))
	}
	status := tenantNamespace.Status
	// Only the turn counts: the status stays Removed while the controller grants access anew.
	tenant.tornDown = status.Phase == v1alpha1.PhaseRemoved && status.Reason != v1alpha1.ReasonReleased
	if tenant.tornDown && !wasTornDown {
		tenant.endExcuses()
	}
	if status.Phase == v1alpha1.PhaseActive {
		tenant.activeIn = status.NamespaceUID
	}
	if tenant.activeIn != before && tenant.activeIn != "" && !w.deleted[tenant.activeIn] {
		w.judged.add("turns to Active")
		if missing := slices.DeleteFunc(slices.Clone(access), func(id string) bool { return tenant.access[id] != absent }); len(missing) > 0 {
			w.find(name, "turned Active without %v", missing)
		}
		if route := contestedRoute(&tenantNamespace); route != "" && !slices.Contains(w.routes[name], route) {
			w.find(name, "turned Active without route %s", route)
		}
	}
	return fmt.Sprintf("%.8s %s at generation %d, deleting %t, %d finalizers: %s (%s) at %d in %.8s, team %q, allotted %v by %q", tenantNamespace.UID, tenantNamespace.Spec.State, tenantNamespace.Generation,
		tenantNamespace.DeletionTimestamp != nil, len(tenantNamespace.Finalizers), status.Phase, status.Reason, status.ObservedGeneration, status.NamespaceUID, tenantNamespace.Spec.Team, status.Allotted, status.Team)
}

func (t *testimony) note(id, what string) {
	t.trail = append(t.trail[max(0, len(t.trail)-trailLength):], time.Now().Format(clock)+" "+id+" "+what)
}

// trail lists a tenant's latest writes.
func (w *witness) trail(tenant string) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return strings.Join(w.of(tenant).trail, "\n  ")
}

func (w *witness) verdict() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return errors.Join(w.findings...)
}
