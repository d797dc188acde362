package environments

import (
	"context"
	"encoding/json"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// use is what one Function or Package needs of an Environment.
type use struct {
	Environment string
	// Pods is false for a Package that is built. Deleting a Function leaves its Package, which must not keep a pool.
	Pods bool
}

// users watches the Functions or the Packages, from the first time that it is asked to.
type users struct {
	source  watch.FilterSource[*fission.Object, use]
	watched func() *watch.Filter[*fission.Object, use]
}

func functionUse(function *fission.Object) (use, bool) {
	var spec struct{ Environment fission.Reference }
	_ = json.Unmarshal(function.Spec, &spec) // Fission could not use what does not decode.
	return useOf(function, spec.Environment, true)
}

func packageUse(object *fission.Object) (use, bool) {
	pkg := object.AsPackage()
	return useOf(object, pkg.Spec.Environment, pkg.Building())
}

func useOf(user *fission.Object, environment fission.Reference, pods bool) (use, bool) {
	atHome := environment.Namespace == "" || environment.Namespace == user.Namespace
	return use{environment.Name, pods}, atHome && environment.Name != "" && len(environment.Name) <= validation.DNS1123LabelMaxLength
}

// uses says which Environments the Functions and Packages of a tenant name, and which of those must have pods.
type uses struct{ named, running sets.Set[string] }

func (e *Environments) usesIn(ctx context.Context, namespace string) (uses, error) {
	all := uses{sets.New[string](), sets.New[string]()}
	for _, kind := range e.users {
		found, err := kind.watched().In(ctx, namespace)
		if err != nil {
			return all, err
		}
		for _, use := range found {
			if all.named.Insert(use.Environment); use.Pods {
				all.running.Insert(use.Environment)
			}
		}
	}
	return all, nil
}

// usedLive asks the API server whether anything names an Environment, since the watches may lag.
func (e *Environments) usedLive(ctx context.Context, namespace, environment string) (used bool, err error) {
	for _, kind := range e.users {
		_, err := kind.source.Lister.Each(ctx, namespace, metav1.ListOptions{}, func(object *fission.Object) {
			use, isUse := kind.source.Keep(object)
			used = used || (isUse && use.Environment == environment)
		})
		if err != nil && !apierrors.IsNotFound(err) {
			return false, fmt.Errorf("cannot list the %s of namespace %s: %w", kind.source.Resource, namespace, err)
		}
	}
	return used, nil
}
