package soak

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	apply "github.com/fission-tenancy/fission-tenancy/generated/applyconfiguration/tenancy/v1alpha1"
)

// operation is something that a user does. It does nothing where it does not apply.
type operation struct {
	name   string
	weight int
	do     func(*tenant, context.Context) error
}

var operations = []operation{
	{"apply", 8, func(t *tenant, ctx context.Context) error { return t.apply(ctx, t.plainSpec(v1alpha1.StateOnboarded)) }},
	{"apply guardrails", 14, func(t *tenant, ctx context.Context) error { return t.apply(ctx, t.anySpec(v1alpha1.StateOnboarded)) }},
	{"suspend", 5, func(t *tenant, ctx context.Context) error { return t.apply(ctx, t.anySpec(v1alpha1.StateSuspended)) }},
	{"offboard", 8, func(t *tenant, ctx context.Context) error { return t.apply(ctx, t.anySpec(v1alpha1.StateOffboarded)) }},
	{"delete record", 9, (*tenant).deleteRecord},
	{"label", 12, func(t *tenant, ctx context.Context) error { return t.label(ctx, true) }},
	{"unlabel", 10, func(t *tenant, ctx context.Context) error { return t.label(ctx, false) }},
	{"delete namespace", 3, (*tenant).deleteNamespace},
	{"reuse namespace", 2, (*tenant).reuseNamespace},
	{"deploy", 8, (*tenant).deploy},
	{"delete object", 10, (*tenant).deleteObject},
	{"edit object", 8, (*tenant).editObject},
	{"foreign account", 2, (*tenant).addForeignAccount},
	{"foreign binding", 3, (*tenant).toggleSquatter},
	{"foreign quota", 3, (*tenant).applyForeignQuota},
	{"claim", 7, (*tenant).toggleClaim},
	{"renew claim", 6, (*tenant).renewClaim},
	{"delete copy", 3, (*tenant).deleteCopy},
	{"keep preview", 3, (*tenant).keepPreview},
	{"serve", 4, (*tenant).serve},
	{"release", 2, (*tenant).release},
}

var userOptions = metav1.ApplyOptions{FieldManager: "user", Force: true}

// act runs operations, mostly without waiting for the controller.
func (t *tenant) act(ctx context.Context, steps int) error {
	pauses := []int{0, 0, 0, 10, 30, 100, 300, 1000, 3000}
	for range steps {
		if err := sleep(ctx, time.Duration(pick(t.random, pauses...))*time.Millisecond); err != nil {
			return err
		}
		if err := t.perform(ctx, t.draw()); err != nil {
			return err
		}
	}
	return nil
}

func (t *tenant) draw() operation {
	var deck []operation
	for _, o := range operations {
		for range o.weight {
			deck = append(deck, o)
		}
	}
	drawn := pick(t.random, deck...)
	if t.released != nil {
		return operation{name: "take back", do: (*tenant).takeBack}
	}
	return drawn
}

func (t *tenant) perform(ctx context.Context, o operation) error {
	t.history = append(t.history, time.Now().Format(clock)+" "+o.name)
	t.tally.add(o.name)
	if err := o.do(t, ctx); err != nil {
		return fmt.Errorf("%s: %w", o.name, err)
	}
	t.foresee()
	if t.labelled && !t.listed && t.recordDeleted {
		// Deleting a TenantNamespace that a label asks for tears nothing down, and objects with no
		// TenantNamespace are never swept. So the label must stay until the TenantNamespace is made again.
		return t.settle(ctx)
	}
	return nil
}

// settle waits, while the faults go on, until the tenant is where the model says.
func (t *tenant) settle(ctx context.Context) error {
	err := await(ctx, "the tenant to settle", func() error { return errorOf(t.check(ctx)) })
	t.recordDeleted = false
	return err
}

// plainSpec asks for nothing that tenants share.
func (t *tenant) plainSpec(state v1alpha1.State) spec {
	return spec{
		state:    state,
		policy:   pick(t.random, v1alpha1.NamespacePolicyCreate, v1alpha1.NamespacePolicyExisting),
		strategy: v1alpha1.RemovalStrategyDispatchRemove,
		pods:     pick[v1alpha1.Quantity](t.random, "", "", "10", "20"),
	}
}

func (t *tenant) anySpec(state v1alpha1.State) spec {
	s := t.plainSpec(state)
	s.profile, s.team = pick(t.random, "", t.prefix+standardProfile), pick(t.random, "", t.anyTeam())
	// Neighbours ask for the same prefix, or for one inside it.
	shared := fmt.Sprintf("/%sshared%d", t.prefix, t.number/tenantsPerTeam)
	s.route = pick(t.random, "", "", "", shared, shared+"/a", shared+"/b")
	return s
}

func (t *tenant) apply(ctx context.Context, s spec) error {
	if err := t.awaitRecordDeletion(ctx); err != nil {
		return err
	}
	wanted := apply.TenantNamespaceSpec().WithState(s.state).WithNamespacePolicy(s.policy).WithRemovalStrategy(s.strategy)
	if s.pods != "" {
		wanted.WithQuota(v1alpha1.ResourceList{"pods": s.pods})
	}
	if s.profile != "" {
		wanted.WithProfile(s.profile)
	}
	if s.team != "" {
		wanted.WithTeam(s.team)
	}
	if s.route != "" {
		wanted.WithRoutes(apply.Routes().WithPathPrefixes(ownRoute, s.route))
	}
	t.declared, t.enrolled = &s, no
	return errorOf(t.api.records.Apply(ctx, apply.TenantNamespace(t.name).WithSpec(wanted), userOptions))
}

// awaitRecordDeletion keeps an apply from landing on a TenantNamespace that is about to go.
func (t *tenant) awaitRecordDeletion(ctx context.Context) error {
	if !t.recordDeleted {
		return nil
	}
	t.recordDeleted = false
	return await(ctx, "the TenantNamespace's finalizer", func() error {
		stored, err := find(ctx, t.api.records, t.name)
		if stored != nil && stored.DeletionTimestamp != nil {
			return errors.New("it hangs")
		}
		return err
	})
}

func (t *tenant) deleteRecord(ctx context.Context) error {
	t.declared, t.recordDeleted, t.enrolled, t.lost = nil, true, no, no
	// Without a precondition, the API server overlooks a finalizer that is added while it handles the deletion.
	return await(ctx, "the TenantNamespace to hold still", func() error {
		stored, err := find(ctx, t.api.records, t.name)
		if stored != nil {
			err = t.api.records.Delete(ctx, t.name, *metav1.NewRVDeletionPrecondition(stored.ResourceVersion))
		}
		return ignore(err, apierrors.IsNotFound)
	})
}

func (t *tenant) label(ctx context.Context, on bool) error {
	value := pick(t.random, `null`, `"false"`)
	if on {
		value = `"true"`
	} else if t.namespace == "" {
		return nil
	}
	if err := t.needNamespace(ctx); err != nil {
		return err
	}
	t.labelled, t.wasLabelled = on, t.wasLabelled || on
	patch := fmt.Appendf(nil, `{"metadata":{"labels":{%q:%s}}}`, v1alpha1.LabelManaged, value)
	return errorOf(t.api.CoreV1().Namespaces().Patch(ctx, t.name, types.MergePatchType, patch, metav1.PatchOptions{}))
}

// needNamespace makes the namespace unless it exists, as soon as an earlier one has gone.
func (t *tenant) needNamespace(ctx context.Context) error {
	if t.namespace != "" {
		return nil
	}
	namespaces := t.api.CoreV1().Namespaces()
	return await(ctx, "the namespace's finalizers", func() error {
		namespace, err := namespaces.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: t.name}}, metav1.CreateOptions{})
		if apierrors.IsAlreadyExists(err) {
			namespace, err = namespaces.Get(ctx, t.name, metav1.GetOptions{})
		}
		if err != nil {
			return err
		}
		if namespace.DeletionTimestamp != nil {
			return fmt.Errorf("it is still terminating: %v", namespace.Status.Conditions)
		}
		t.namespace = namespace.UID
		// The API server's admission may still see the earlier namespace of that name, and refuse everything here.
		probe := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "probe"}}
		return errorOf(t.api.CoreV1().ConfigMaps(t.name).Create(ctx, probe, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}}))
	})
}

func (t *tenant) deleteNamespace(ctx context.Context) error {
	stored, err := find(ctx, t.api.records, t.name)
	if err != nil {
		return err
	}
	retract := t.witness.expectLoss(t.name, namespaceID)
	if err := t.api.CoreV1().Namespaces().Delete(ctx, t.name, metav1.DeleteOptions{}); err != nil {
		retract()
		return ignore(err, apierrors.IsNotFound, apierrors.IsConflict)
	}
	t.contents, t.namespaceDeleted = contents{}, true
	if t.declared != nil && stored.Status.NamespaceUID != "" {
		t.lost, t.mayCreate = yes, false
	}
	return nil
}

func (t *tenant) reuseNamespace(ctx context.Context) error {
	if err := t.deleteNamespace(ctx); err != nil {
		return err
	}
	return t.needNamespace(ctx)
}

// release removes a tenant under TrackOnly. What that leaves is known only for one that has settled.
func (t *tenant) release(ctx context.Context) error {
	s, byDeletion := t.plainSpec(v1alpha1.StateOnboarded), pick(t.random, true, false)
	if !t.servable() {
		return nil
	}
	s.strategy = v1alpha1.RemovalStrategyTrackOnly
	if err := t.applyAndSettle(ctx, s); err != nil {
		return err
	}
	t.released = t.declared
	if byDeletion && !t.wasLabelled && !t.listed {
		return t.deleteRecord(ctx)
	}
	s.state = v1alpha1.StateOffboarded
	return t.apply(ctx, s)
}

func (t *tenant) takeBack(ctx context.Context) error {
	t.released = nil
	return t.applyAndSettle(ctx, t.anySpec(v1alpha1.StateOnboarded))
}

func (t *tenant) applyAndSettle(ctx context.Context, s spec) error {
	if err := t.apply(ctx, s); err != nil {
		return err
	}
	return t.settle(ctx)
}
