package plan

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// annotationProfileMembers is on a members' RoleBinding, and says which subjects the profile
// gave, for when the profile is gone. It holds digests, as the names may not fit an annotation.
const annotationProfileMembers = "tenancy.fission.io/profile-members"

// Roles are the roles that a member can have.
var Roles = []v1alpha1.MemberRole{v1alpha1.RoleOwner, v1alpha1.RoleDeveloper, v1alpha1.RoleViewer}

// RoleName is the name of a role's ClusterRole, and of its RoleBinding in each tenant.
func RoleName(role v1alpha1.MemberRole) string {
	return ObjectName + "-" + strings.ToLower(string(role))
}

// MemberBinding returns the RoleBinding of a role, or nil if neither the record nor its profile has such a member.
func MemberBinding(namespace string, role v1alpha1.MemberRole, record, profile []v1alpha1.Member) *rbacv1.RoleBinding {
	return binding(namespace, role, subjects(namespace, role, record), subjects(namespace, role, profile))
}

// NarrowedBinding stands in for MemberBinding while the profile cannot be had. It keeps those
// subjects of the current RoleBinding that the profile gave or the record still lists.
// It adds nobody, who would come without the profile's limits.
func NarrowedBinding(current *rbacv1.RoleBinding, role v1alpha1.MemberRole, record []v1alpha1.Member) *rbacv1.RoleBinding {
	listed := sets.New(subjects(current.Namespace, role, record)...)
	given := sets.New(strings.Split(current.Annotations[annotationProfileMembers], ",")...)
	var own, inherited []rbacv1.Subject
	for _, subject := range current.Subjects {
		if listed.Has(subject) {
			own = append(own, subject)
		}
		if given.Has(digest(subject)) {
			inherited = append(inherited, subject)
		}
	}
	return binding(current.Namespace, role, own, inherited)
}

func binding(namespace string, role v1alpha1.MemberRole, own, inherited []rbacv1.Subject) *rbacv1.RoleBinding {
	if len(own)+len(inherited) == 0 {
		return nil
	}
	var digests []string
	for _, subject := range sorted(inherited) {
		digests = append(digests, digest(subject))
	}
	return &rbacv1.RoleBinding{
		ObjectMeta: metav1.ObjectMeta{
			Namespace:   namespace,
			Name:        RoleName(role),
			Annotations: map[string]string{annotationProfileMembers: strings.Join(digests, ",")},
		},
		RoleRef:  rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: RoleName(role)},
		Subjects: sorted(slices.Concat(own, inherited)),
	}
}

// subjects returns the members of one role, as the API server would store them.
func subjects(namespace string, role v1alpha1.MemberRole, members []v1alpha1.Member) []rbacv1.Subject {
	var all []rbacv1.Subject
	for _, member := range members {
		if member.Role != role {
			continue
		}
		subject := rbacv1.Subject{Kind: string(member.Kind), Name: member.Name}
		if member.Kind == v1alpha1.MemberServiceAccount {
			subject.Namespace = cmp.Or(member.Namespace, namespace)
		} else {
			subject.APIGroup = rbacv1.GroupName
		}
		all = append(all, subject)
	}
	return all
}

// sorted orders subjects and drops repeats, so that reordering members writes nothing.
func sorted(subjects []rbacv1.Subject) []rbacv1.Subject {
	return slices.Compact(slices.SortedFunc(slices.Values(subjects), func(a, b rbacv1.Subject) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	}))
}

func digest(subject rbacv1.Subject) string {
	sum := sha256.Sum256([]byte(subject.Kind + "/" + subject.Namespace + "/" + subject.Name))
	return base64.RawURLEncoding.EncodeToString(sum[:16])
}
