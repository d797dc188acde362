package plan

import (
	"fmt"
	"hash/crc32"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// StorageRole is the ClusterRole that reaches Fission's storagesvc.
const StorageRole = ObjectName + "-storage"

// storageBindings is how many RoleBindings share the subjects, since one object could not hold the members of a large fleet.
// Their names are fixed, so that the controller needs a right to those alone. The chart has the same number.
const storageBindings = 8

// StorageBindings returns the RoleBindings in Fission's namespace that give subjects the StorageRole. Some may have no subjects.
func StorageBindings(fissionNamespace string, subjects []rbacv1.Subject) []*rbacv1.RoleBinding {
	bindings := make([]*rbacv1.RoleBinding, storageBindings)
	for i := range bindings {
		bindings[i] = &rbacv1.RoleBinding{
			ObjectMeta: metav1.ObjectMeta{
				Namespace: fissionNamespace, Name: fmt.Sprintf("%s-%d", StorageRole, i), Labels: map[string]string{v1alpha1.LabelManagedBy: v1alpha1.ManagedBy},
			},
			RoleRef: rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: StorageRole},
		}
	}
	for _, subject := range sorted(subjects) {
		binding := bindings[crc32.ChecksumIEEE([]byte(subject.Namespace+"/"+subject.Name))%storageBindings]
		binding.Subjects = append(binding.Subjects, subject)
	}
	return bindings
}
