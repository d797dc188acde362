package members

import (
	"context"
	"errors"
	"fmt"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	rbacinformers "k8s.io/client-go/informers/rbac/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/queue"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// StorageAccess lets Owners and Developers reach Fission's storagesvc through the API server, for as long as
// that checks signatures. Then a member can do there only what the key of their own tenant allows.
type StorageAccess struct {
	*cluster.Cluster
	// writers watches the RoleBindings of Owners and of Developers, and bindings those in Fission's namespace.
	writers  []*watch.Cache[*rbacv1.RoleBinding]
	bindings *watch.Cache[*rbacv1.RoleBinding]
	queue    *queue.Queue
}

// NewStorageAccess makes a StorageAccess, and starts its watch.
func NewStorageAccess(shared *cluster.Cluster, kinds *apply.Kinds) *StorageAccess {
	s := &StorageAccess{Cluster: shared, queue: shared.NewQueue("storage")}
	// One sync looks at all tenants, so it waits for more changes.
	wake := func(string) { s.queue.AddAfter(everyNamespace, timing.Recount) }
	for _, role := range []v1alpha1.MemberRole{v1alpha1.RoleOwner, v1alpha1.RoleDeveloper} {
		writers := kinds.MemberBindings.Cache.Watch(plan.RoleName(role))
		writers.OnChange(wake)
		writers.OnWrite(wake)
		s.writers = append(s.writers, writers)
	}
	s.bindings = watch.New(s.Watches, watch.Source[*rbacv1.RoleBinding]{
		Resource: "rolebindings", Informer: watch.Namespaced(rbacinformers.NewFilteredRoleBindingInformer, s.Watching.Kube, s.FissionNamespace),
	})
	s.bindings.OnChange(wake)
	s.bindings.Start()
	s.Wake.OnAll(func() { wake("") })
	return s
}

// Run keeps the RoleBindings until ctx ends.
func (s *StorageAccess) Run(ctx context.Context) {
	s.queue.Run(ctx, func() { s.queue.Add(everyNamespace) }, s.sync)
}

func (s *StorageAccess) sync(ctx context.Context, _ string) error {
	if err := errors.Join(s.bindings.Sync(ctx), s.writers[0].Sync(ctx), s.writers[1].Sync(ctx)); err != nil {
		return err
	}
	// A master key that cannot be read counts as none.
	checked, err := s.checksSignatures(ctx)
	var subjects []rbacv1.Subject
	for _, writers := range s.writers {
		for _, binding := range writers.All() {
			if _, isTenant := s.Tenants.Named(binding.Namespace); checked && isTenant && marks.OwnerOf(binding) == marks.Ours {
				subjects = append(subjects, binding.Subjects...)
			}
		}
	}
	return errors.Join(err, apply.Each(plan.StorageBindings(s.FissionNamespace, subjects), func(want *rbacv1.RoleBinding) error {
		if err := s.keep(ctx, want); err != nil {
			return fmt.Errorf("cannot write RoleBinding %s/%s, by which members upload archives: %w", want.Namespace, want.Name, err)
		}
		return nil
	}))
}

// checksSignatures says whether storagesvc takes only signed requests, with a key for each tenant.
func (s *StorageAccess) checksSignatures(ctx context.Context) (bool, error) {
	installation, err := s.Installation.Current(ctx)
	if err != nil || !installation.Installed() || installation.SharesKey() {
		return false, err
	}
	masters, err := s.Processes.Masters(ctx, installation.Master)
	// A storagesvc that started before an optional master existed runs without one.
	mayHaveNone := installation.Master.Optional && masters.Unread && len(masters.Old) == 0
	return err == nil && len(masters.Current) > 0 && !mayHaveNone, err
}

// keep makes one RoleBinding what it should be. One without subjects is not to exist.
func (s *StorageAccess) keep(ctx context.Context, want *rbacv1.RoleBinding) (err error) {
	client := s.Kube.RbacV1().RoleBindings(want.Namespace)
	have, found := s.bindings.Get(want.Namespace, want.Name)
	switch {
	case !found && len(want.Subjects) == 0:
		return nil
	case !found:
		have, err = client.Create(ctx, want, apply.CreateOptions)
	case marks.OwnerOf(have) != marks.Ours:
		return errors.New("it is somebody else's")
	case len(want.Subjects) == 0 || have.RoleRef != want.RoleRef:
		if err = client.Delete(ctx, have.Name, apply.Unchanged(have)); err == nil {
			s.bindings.Forget(have)
			s.queue.Add(everyNamespace)
		}
		return err
	case slices.Equal(have.Subjects, want.Subjects):
		return nil
	default:
		next := have.DeepCopy()
		next.Subjects = want.Subjects
		have, err = client.Update(ctx, next, apply.UpdateOptions)
	}
	if err == nil {
		s.bindings.Observe(have)
	}
	return err
}
