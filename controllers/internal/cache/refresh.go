package cache

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Getter is the part of a typed client that reads one object.
type Getter[T Object] interface {
	Get(ctx context.Context, name string, options metav1.GetOptions) (T, error)
}

// Refresh reads one object live and corrects the Store with it.
func (s *Store[T]) Refresh(ctx context.Context, client Getter[T], group, name string) (object T, found bool, err error) {
	// Taken first: an object that arrives during the read is not the one found missing.
	cached, wasCached := s.Get(group, name)
	live, err := client.Get(ctx, name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		if wasCached {
			s.Forget(cached)
		}
		return object, false, nil
	case err != nil:
		return object, false, err
	}
	s.Observe(live)
	return live, true, nil
}
