package apply

import (
	"maps"
	"unique"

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

// trim makes an object smaller for the cache. The objects of one tenant share their marks, since two small maps take more memory than the rest of a RoleBinding.
func trim[T watch.Object](object T) {
	object.SetManagedFields(nil)
	object.SetName(unique.Make(object.GetName()).Value())
	if binding, is := runtime.Object(object).(*rbacv1.RoleBinding); is {
		// Every tenant's binding of one name says nearly the same.
		texts := []*string{&binding.Namespace, &binding.RoleRef.APIGroup, &binding.RoleRef.Kind, &binding.RoleRef.Name}
		for i := range binding.Subjects {
			subject := &binding.Subjects[i]
			texts = append(texts, &subject.Kind, &subject.Name, &subject.Namespace)
		}
		for _, text := range texts {
			*text = unique.Make(*text).Value()
		}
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
