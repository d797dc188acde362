package plan

import (
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
)

func viewers(names ...string) []v1alpha1.Member {
	var members []v1alpha1.Member
	for _, name := range names {
		members = append(members, v1alpha1.Member{Kind: v1alpha1.MemberUser, Name: name, Role: v1alpha1.RoleViewer})
	}
	return members
}

func TestBinding(t *testing.T) {
	tenant := expect.YAML[[]v1alpha1.Member](t, `[
		{kind: User, name: b, role: Owner}, {kind: User, name: c, role: Viewer},
		{kind: ServiceAccount, name: ci, role: Owner}, {kind: ServiceAccount, name: ci, namespace: tools, role: Owner}]`)
	profile := expect.YAML[[]v1alpha1.Member](t, `[
		{kind: Group, name: b, role: Owner}, {kind: ServiceAccount, name: ci, namespace: team, role: Owner}]`)

	owners := memberBinding("team", v1alpha1.RoleOwner, tenant, profile)
	expect.Equal(t, "fission-tenancy-owner", owners.RoleRef.Name)
	expect.Equal(t, []rbacv1.Subject{
		{Kind: "Group", APIGroup: rbacv1.GroupName, Name: "b"},
		{Kind: "ServiceAccount", Namespace: "team", Name: "ci"},
		{Kind: "ServiceAccount", Namespace: "tools", Name: "ci"},
		{Kind: "User", APIGroup: rbacv1.GroupName, Name: "b"},
	}, owners.Subjects)
	expect.Equal(t, nil, memberBinding("team", v1alpha1.RoleDeveloper, tenant, profile))
}

func TestNarrowedBinding(t *testing.T) {
	const role = v1alpha1.RoleViewer
	for name, test := range map[string]struct{ before, profile, after, want []v1alpha1.Member }{
		"unchanged":                   {viewers("a"), viewers("p"), viewers("a"), viewers("a")},
		"one taken out":               {viewers("a", "b"), viewers("p"), viewers("b"), viewers("b")},
		"taken out, and in a profile": {viewers("p"), viewers("p"), nil, nil},
		"one added":                   {viewers("a"), viewers("p"), viewers("a", "new"), viewers("a")},
		"the last taken out":          {viewers("a"), nil, nil, nil},
	} {
		t.Run(name, func(t *testing.T) {
			current := memberBinding("team", role, test.before, test.profile)
			current.Subjects = append(current.Subjects, subjects("team", role, viewers("added by hand"))...)
			expect.Equal(t, memberBinding("team", role, test.want, test.profile), narrowedBinding(current, role, test.after, Resolution{}))
		})
	}
}

func TestAMemberCanBeTakenOutOfATeamWhileTheProfileIsMissingAndTheReverse(t *testing.T) {
	const role = v1alpha1.RoleViewer
	current := memberBinding("pay-dev", role, nil, viewers("p1", "p2"), viewers("t1", "t2")...)
	noProfile := Resolution{TeamKnown: true, TeamMembers: viewers("t2", "new")}
	expect.Equal(t, memberBinding("pay-dev", role, nil, viewers("p1", "p2"), viewers("t2")...), narrowedBinding(current, role, nil, noProfile))
	noTeam := Resolution{ProfileKnown: true, Inherited: v1alpha1.Guardrails{Members: viewers("p2", "new")}}
	expect.Equal(t, memberBinding("pay-dev", role, nil, viewers("p2"), viewers("t1", "t2")...), narrowedBinding(current, role, nil, noTeam))
}
