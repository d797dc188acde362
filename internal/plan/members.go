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
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// These are on a members' RoleBinding, and say which subjects the profile and the team gave,
// for when either is gone. They hold digests, as the names may not fit an annotation.
const (
	annotationProfileMembers = "tenancy.fission.io/profile-members"
	annotationTeamMembers    = "tenancy.fission.io/team-members"
)

// Roles are the roles that a member can have.
var Roles = []v1alpha1.MemberRole{v1alpha1.RoleOwner, v1alpha1.RoleDeveloper, v1alpha1.RoleViewer}

// RoleName is the name of a role's ClusterRole, and of its RoleBinding in each tenant.
func RoleName(role v1alpha1.MemberRole) string {
	return ObjectName + "-" + strings.ToLower(string(role))
}

// members lists the RoleBinding of each role.
func members(in Input) (list List) {
	for _, role := range Roles {
		name, own, resolved := RoleName(role), in.Tenant.Spec.Members, in.Guardrails
		have := in.Bindings[name]
		var want *rbacv1.RoleBinding
		switch {
		case resolved.Unresolved == nil:
			want = memberBinding(in.Tenant.Name, role, own, resolved.Inherited.Members, resolved.TeamMembers...)
		case have != nil && marks.OwnerOf(have) == marks.Ours:
			want = narrowedBinding(have, role, own, resolved)
		default:
			list = append(list, guardrail(in, KindRoleBinding, name, want))
			continue
		}

		// Whoever has a barred role keeps it, and nobody is added.
		var barred *status.Problem
		if bar := in.Bar(role); bar != nil {
			if narrowed, leftOut := withoutNewcomers(want, have); leftOut {
				want, barred = narrowed, bar
			}
		}
		object := guardrail(in, KindRoleBinding, name, want)
		object.Unknown, object.Problem = false, barred
		list = append(list, object)
	}
	return list
}

// memberBinding returns the RoleBinding of a role, or nil if neither the tenant, its profile nor its team has such a member.
func memberBinding(namespace string, role v1alpha1.MemberRole, tenant, profile []v1alpha1.Member, team ...v1alpha1.Member) *rbacv1.RoleBinding {
	return binding(namespace, role, subjects(namespace, role, tenant), subjects(namespace, role, profile), subjects(namespace, role, team))
}

// narrowedBinding stands in for memberBinding while the tenant's profile or team cannot be had. It keeps those subjects of the current RoleBinding
// that are still listed, or that came from a profile or team that cannot be had. It adds nobody, who would come without their limits.
func narrowedBinding(current *rbacv1.RoleBinding, role v1alpha1.MemberRole, tenant []v1alpha1.Member, resolved Resolution) *rbacv1.RoleBinding {
	staying := func(members []v1alpha1.Member, known bool, annotation string) []rbacv1.Subject {
		listed := sets.New(subjects(current.Namespace, role, members)...)
		given := sets.New(strings.Split(current.Annotations[annotation], ",")...)
		return slices.DeleteFunc(slices.Clone(current.Subjects), func(subject rbacv1.Subject) bool {
			return !listed.Has(subject) && (known || !given.Has(digest(subject)))
		})
	}
	return binding(current.Namespace, role, staying(tenant, true, ""),
		staying(resolved.Inherited.Members, resolved.ProfileKnown, annotationProfileMembers), staying(resolved.TeamMembers, resolved.TeamKnown, annotationTeamMembers))
}

func binding(namespace string, role v1alpha1.MemberRole, own, profile, team []rbacv1.Subject) *rbacv1.RoleBinding {
	all := sorted(slices.Concat(own, profile, team))
	if len(all) == 0 {
		return nil
	}
	annotations := map[string]string{annotationProfileMembers: digests(profile)}
	if len(team) > 0 {
		annotations[annotationTeamMembers] = digests(team)
	}
	return &rbacv1.RoleBinding{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: RoleName(role), Annotations: annotations},
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: RoleName(role)},
		Subjects:   all,
	}
}

func digests(subjects []rbacv1.Subject) string {
	var each []string
	for _, subject := range sorted(subjects) {
		each = append(each, digest(subject))
	}
	return strings.Join(each, ",")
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
