package apply

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

// attempts bounds how often a write is tried again after losing a race.
const attempts = 4

// errUnconfirmed asks withCurrent for a live read.
var errUnconfirmed = errors.New("not confirmed by a live read")

// The options of every write.
var (
	CreateOptions = metav1.CreateOptions{FieldManager: marks.FieldManager}
	UpdateOptions = metav1.UpdateOptions{FieldManager: marks.FieldManager}
	PatchOptions  = metav1.PatchOptions{FieldManager: marks.FieldManager}
)

// Client is the part of a typed client that a Kind needs.
type Client[T watch.Object] interface {
	watch.Getter[T]
	Create(context.Context, T, metav1.CreateOptions) (T, error)
	Update(context.Context, T, metav1.UpdateOptions) (T, error)
	Delete(context.Context, string, metav1.DeleteOptions) error
}

// Kind is one kind of namespaced object that the controller makes. Kinds lists them.
type Kind[T watch.Object] struct {
	// Name is the kind's name, such as RoleBinding.
	Name   string
	Client func(namespace string) Client[T]
	Cache  *watch.ByName[T]
	// Merge sets the fields that we own on have, and says whether that changed
	// their meaning. Nil owns only the marks.
	Merge func(have, want T) bool
	// Lacks says what keeps somebody else's object from standing in for want, or
	// nothing if it can. Nil accepts any.
	Lacks func(have, want T) string
	// Recreate says whether have differs from want in a field that cannot be updated.
	Recreate func(have, want T) bool

	// differs says whether two versions of an object differ in what matters. Nil means that any two do.
	differs func(before, after T) bool
}

// withCurrent calls act with the cached object, and again with the live one each
// time that act loses a race.
func (k *Kind[T]) withCurrent(ctx context.Context, scope *Scope, name string, act func(have T, found, live bool) error) error {
	have, found, err := k.Cache.Get(ctx, scope.Name, name)
	if err != nil {
		return err
	}
	for attempt := 1; ; attempt++ {
		err = act(have, found, attempt > 1)
		raced := errors.Is(err, errUnconfirmed) || apierrors.IsAlreadyExists(err) || apierrors.IsConflict(err) || (found && apierrors.IsNotFound(err))
		if !raced || attempt == attempts {
			return err
		}
		if have, found, err = k.Refresh(ctx, scope.Name, name); err != nil {
			return err
		}
	}
}

// Refresh reads an object live, and corrects the cache with it.
func (k *Kind[T]) Refresh(ctx context.Context, namespace, name string) (T, bool, error) {
	live, found, err := k.Cache.Watch(name).Refresh(ctx, k.Client(namespace), namespace, name)
	if err != nil {
		err = fmt.Errorf("cannot read %s %s/%s: %w", k.Name, namespace, name, err)
	}
	return live, found, err
}

// Read finds an object in the tenant's namespace, and has the sync confirm it before turning Active.
func (k *Kind[T]) Read(ctx context.Context, scope *Scope, name string) (T, bool, error) {
	have, found, err := k.Cache.Get(ctx, scope.Name, name)
	if found {
		k.trust(scope, have)
	}
	return have, found, err
}

func (k *Kind[T]) trust(scope *Scope, have T) {
	name, version := have.GetName(), have.GetResourceVersion()
	scope.Trust(func(ctx context.Context) error {
		live, found, err := k.Refresh(ctx, scope.Name, name)
		if err == nil && (!found || (live.GetResourceVersion() != version && (k.differs == nil || k.differs(have, live)))) {
			return watch.ErrStale
		}
		return err
	})
}

// Unchanged makes a delete apply only to the object as it was judged.
func Unchanged(object metav1.Object) metav1.DeleteOptions {
	return metav1.DeleteOptions{Preconditions: &metav1.Preconditions{
		UID: new(object.GetUID()), ResourceVersion: new(object.GetResourceVersion()),
	}}
}
