package soak

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/controlplane"
)

const (
	clock       = "15:04:05.000"
	trailLength = 80
)

// witness follows every write in the order of etcd, and so knows what existed at
// the very moment that a status turned Active.
type witness struct {
	prefix      string
	activations atomic.Int64

	mu       sync.Mutex
	tenants  map[string]*testimony
	deleted  map[types.UID]bool // Of namespaces.
	findings []error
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
	trail    []string
}

type presence int

const (
	absent presence = iota
	present
	// takenAway is a user's doing, of which the controller may not know yet.
	takenAway
)

func startWitness(t *testing.T, prefix string) *witness {
	w := &witness{prefix: prefix, tenants: map[string]*testimony{}, deleted: map[types.UID]bool{}}
	started, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		if err := env.Plane.Changes(t.Context(), func() { close(started) }, w.see); !errors.Is(err, context.Canceled) {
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

func (w *witness) of(tenant string) *testimony {
	if w.tenants[tenant] == nil {
		w.tenants[tenant] = &testimony{access: map[string]presence{}, announced: map[string]int{}}
	}
	return w.tenants[tenant]
}

// expectLoss announces that a user is about to take away a piece of access.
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
	if at < 1 || parts[0] == "events" {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	tenant, id := w.of(parts[at]), parts[at-1]+"/"+strings.Join(parts[at+1:], "/")
	// Custom resources are JSON, which this decoder leaves nil.
	object, _, _ := scheme.Codecs.UniversalDeserializer().Decode(change.Value, nil, nil)

	note, serves := "written", change.Value != nil
	switch object := object.(type) {
	case *corev1.Namespace:
		note = w.seeNamespace(tenant, object)
	case *rbacv1.RoleBinding:
		serves = grants[id].givenBy(object)
	}
	if change.Value == nil {
		note = "deleted"
	}
	if id == "tenantnamespaces/" {
		tenant.note(id, w.seeRecord(tenant, change.Value))
		return
	}
	tenant.note(id, note)
	tenant.seeAccess(id, serves)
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
	}
	w.deleted[namespace.UID] = namespace.DeletionTimestamp != nil
	return fmt.Sprintf("%.8s %s, label %q", namespace.UID, namespace.Status.Phase, namespace.Labels[v1alpha1.LabelManaged])
}

func (w *witness) seeRecord(tenant *testimony, stored []byte) (note string) {
	var record v1alpha1.TenantNamespace
	before, wasTornDown := tenant.activeIn, tenant.tornDown
	if tenant.activeIn, tenant.tornDown = "", false; json.Unmarshal(stored, &record) != nil {
		return "deleted"
	}
	status := record.Status
	// Only the turn counts: the status stays Removed while the controller grants access anew.
	tenant.tornDown = status.Phase == v1alpha1.PhaseRemoved && status.Reason != v1alpha1.ReasonReleased
	if tenant.tornDown && !wasTornDown {
		tenant.endExcuses()
	}
	if status.Phase == v1alpha1.PhaseActive {
		tenant.activeIn = status.NamespaceUID
	}
	if tenant.activeIn != before && tenant.activeIn != "" && !w.deleted[tenant.activeIn] {
		w.activations.Add(1)
		if missing := slices.DeleteFunc(slices.Clone(access), func(id string) bool { return tenant.access[id] != absent }); len(missing) > 0 {
			w.findings = append(w.findings, fmt.Errorf("%s turned Active without %v, after:\n  %s", record.Name, missing, strings.Join(tenant.trail, "\n  ")))
		}
	}
	return fmt.Sprintf("%.8s %s at generation %d, deleting %t, %d finalizers: %s (%s) at %d in %.8s", record.UID, record.Spec.State, record.Generation,
		record.DeletionTimestamp != nil, len(record.Finalizers), status.Phase, status.Reason, status.ObservedGeneration, status.NamespaceUID)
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
