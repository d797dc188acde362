package provision

import (
	"bytes"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cache"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

func accountKind(options Options) *apply.Kind[*corev1.ServiceAccount] {
	client := options.Kube.CoreV1().ServiceAccounts
	return &apply.Kind[*corev1.ServiceAccount]{
		Name:   "ServiceAccount",
		Client: func(namespace string) apply.Client[*corev1.ServiceAccount] { return client(namespace) },
		Cache: cache.NewByName(options.Watches, cache.Source[*corev1.ServiceAccount]{
			Resource: "serviceaccounts", Client: cache.From(client(metav1.NamespaceAll)), BuiltIn: true,
		}, options.Drift),
	}
}

func bindingKind(options Options) *apply.Kind[*rbacv1.RoleBinding] {
	client := options.Kube.RbacV1().RoleBindings
	return &apply.Kind[*rbacv1.RoleBinding]{
		Name:   "RoleBinding",
		Client: func(namespace string) apply.Client[*rbacv1.RoleBinding] { return client(namespace) },
		Cache: cache.NewByName(options.Watches, cache.Source[*rbacv1.RoleBinding]{
			Resource: "rolebindings", Client: cache.From(client(metav1.NamespaceAll)), BuiltIn: true,
		}, options.Drift),
		Merge: func(have, want *rbacv1.RoleBinding) bool {
			if len(have.Subjects) == len(want.Subjects) && lacksSubject(have, want) == "" {
				return false
			}
			have.Subjects = want.Subjects
			return true
		},
		Lacks: func(have, want *rbacv1.RoleBinding) string {
			if have.RoleRef != want.RoleRef {
				return fmt.Sprintf("binds %s %q, not %s %q", have.RoleRef.Kind, have.RoleRef.Name, want.RoleRef.Kind, want.RoleRef.Name)
			}
			return lacksSubject(have, want)
		},
		Recreate: func(have, want *rbacv1.RoleBinding) bool { return have.RoleRef != want.RoleRef },
	}
}

func lacksSubject(have, want *rbacv1.RoleBinding) string {
	for _, subject := range want.Subjects {
		if !binds(have, subject) {
			return fmt.Sprintf("does not bind %s %q", subject.Kind, subject.Name)
		}
	}
	return ""
}

func binds(binding *rbacv1.RoleBinding, wanted rbacv1.Subject) bool {
	return slices.ContainsFunc(binding.Subjects, func(subject rbacv1.Subject) bool {
		if subject.Kind == rbacv1.ServiceAccountKind && subject.Namespace == "" {
			subject.Namespace = binding.Namespace
		}
		return subject.Kind == wanted.Kind && subject.Name == wanted.Name && subject.Namespace == wanted.Namespace
	})
}

func roleKind(options Options) *apply.Kind[*rbacv1.Role] {
	client := options.Kube.RbacV1().Roles
	return &apply.Kind[*rbacv1.Role]{
		Name:   "Role",
		Client: func(namespace string) apply.Client[*rbacv1.Role] { return client(namespace) },
		Cache: cache.NewByName(options.Watches, cache.Source[*rbacv1.Role]{
			Resource: "roles", Client: cache.From(client(metav1.NamespaceAll)), BuiltIn: true,
		}, options.Drift),
	}
}

func secretKind(options Options) *apply.Kind[*corev1.Secret] {
	client := options.Kube.CoreV1().Secrets
	changed := func(namespace string) {
		if namespace == options.FissionNamespace {
			options.All()
		} else {
			options.Drift(namespace)
		}
	}
	return &apply.Kind[*corev1.Secret]{
		Name:   "Secret",
		Client: func(namespace string) apply.Client[*corev1.Secret] { return client(namespace) },
		Cache: cache.NewByName(options.Watches, cache.Source[*corev1.Secret]{
			Resource: "secrets", Client: cache.From(client(metav1.NamespaceAll)), BuiltIn: true,
		}, changed),
		Merge: mergeKeys,
		Lacks: func(have, want *corev1.Secret) string {
			for _, name := range keyNames {
				if key, wanted := want.Data[name]; wanted && !bytes.Equal(have.Data[name], key) {
					return "its " + name + " is not derived from Fission's master key"
				}
			}
			return ""
		},
		Recreate: func(have, want *corev1.Secret) bool {
			return have.Immutable != nil && *have.Immutable && mergeKeys(have.DeepCopy(), want)
		},
	}
}

var keyNames = slices.Sorted(slices.Values(fission.KeyNames()))

func mergeKeys(have, want *corev1.Secret) (changed bool) {
	if have.Data == nil {
		have.Data = map[string][]byte{}
	}
	for _, name := range keyNames {
		key, wanted := want.Data[name]
		changed = changed || !bytes.Equal(have.Data[name], key)
		if have.Data[name] = key; !wanted {
			delete(have.Data, name)
		}
	}
	return changed
}
