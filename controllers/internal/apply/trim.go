package apply

import (
	"maps"
	"unique"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/lru"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

// tenantMarks are the labels and annotations of an object that has our marks and nothing else.
type tenantMarks struct{ labels, annotations map[string]string }

// recentMarks has the marks of so many tenants that a start finds them again from the list of one kind to that of the next.
var recentMarks = lru.New(1 << 14)

// recentSpecs holds specs by their encoding. Most are those of a few profiles.
var recentSpecs = lru.New(1 << 10)

// encoded is the encoding of a Spec. Its type keeps the keys of different kinds apart.
type encoded[Spec any] string

// share replaces a spec with an equal one that other cached objects already hold, if there is any.
func share[Spec any, Pointer interface {
	*Spec
	Marshal() ([]byte, error)
}](spec Pointer) {
	data, _ := spec.Marshal() // What was decoded can be encoded.
	if equal, known := recentSpecs.Get(encoded[Spec](data)); known {
		*spec = equal.(Spec)
	} else {
		recentSpecs.Add(encoded[Spec](data), *spec)
	}
}

// trim makes an object smaller for the cache. The objects of one tenant share their marks, since two small maps take more memory than the rest of a RoleBinding.
func trim[T watch.Object](object T) {
	object.SetManagedFields(nil)
	object.SetName(unique.Make(object.GetName()).Value())
	switch typed := runtime.Object(object).(type) {
	case *rbacv1.RoleBinding:
		// Every tenant's binding of one name says nearly the same.
		texts := []*string{&typed.Namespace, &typed.RoleRef.APIGroup, &typed.RoleRef.Kind, &typed.RoleRef.Name}
		for i := range typed.Subjects {
			subject := &typed.Subjects[i]
			texts = append(texts, &subject.Kind, &subject.Name, &subject.Namespace)
		}
		for _, text := range texts {
			*text = unique.Make(*text).Value()
		}
	case *corev1.ResourceQuota:
		share(&typed.Spec)
		typed.Status = corev1.ResourceQuotaStatus{}
	case *corev1.LimitRange:
		share(&typed.Spec)
	case *networkingv1.NetworkPolicy:
		share(&typed.Spec)
	}
	tenant := object.GetLabels()[v1alpha1.LabelTenant]
	if tenant == "" {
		return
	}
	entry, known := recentMarks.Get(tenant)
	if !known {
		meta := marks.Meta(tenant, "")
		entry = tenantMarks{meta.Labels, meta.Annotations}
		recentMarks.Add(tenant, entry)
	}
	shared := entry.(tenantMarks)
	if maps.Equal(object.GetLabels(), shared.labels) {
		object.SetLabels(shared.labels)
	}
	if maps.Equal(object.GetAnnotations(), shared.annotations) {
		object.SetAnnotations(shared.annotations)
	}
}
