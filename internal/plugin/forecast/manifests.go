package forecast

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/cli-runtime/pkg/resource"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// The kinds that have a say in what a tenant gets.
const (
	KindTenant  = "TenantNamespace"
	KindProfile = "TenantProfile"
	KindTeam    = "TenantTeam"
)

var resources = map[string]schema.GroupVersionResource{
	KindTenant:  v1alpha1.SchemeGroupVersion.WithResource("tenantnamespaces"),
	KindProfile: v1alpha1.SchemeGroupVersion.WithResource("tenantprofiles"),
	KindTeam:    v1alpha1.SchemeGroupVersion.WithResource("tenantteams"),
}

// bearing has the kinds of others that a tenant's verdict depends on, and makes an empty object of each.
var bearing = map[schema.GroupKind]func() metav1.Object{
	{Kind: kindNamespace}:                                      func() metav1.Object { return &corev1.Namespace{} },
	{Kind: plan.KindSecret}:                                    func() metav1.Object { return &corev1.Secret{} },
	{Kind: plan.KindResourceQuota}:                             func() metav1.Object { return &corev1.ResourceQuota{} },
	{Kind: plan.KindLimitRange}:                                func() metav1.Object { return &corev1.LimitRange{} },
	{Group: rbacv1.GroupName, Kind: plan.KindRoleBinding}:      func() metav1.Object { return &rbacv1.RoleBinding{} },
	{Group: fission.GroupVersion.Group, Kind: kindEnvironment}: func() metav1.Object { return &fission.Environment{} },
}

const kindNamespace, kindEnvironment = "Namespace", "Environment"

// Manifest is one object as a user wrote it. It stays untyped, since applying it depends on which fields are left out.
type Manifest struct {
	*unstructured.Unstructured
	// Source names its file.
	Source string
}

func (m Manifest) String() string { return m.GetKind() + "/" + m.GetName() }

// ours tells a tenant, a profile or a team from an object that only bears on those.
func (m Manifest) ours() bool { return m.GroupVersionKind().Group == v1alpha1.GroupName }

// Read reads files as kubectl does. It returns the manifests that have a say in a tenant's verdict, and the others apart.
// namespace is that of objects which name none, and may be empty.
func Read(files *resource.FilenameOptions, namespace string) (manifests, skipped []Manifest, err error) {
	infos, err := resource.NewLocalBuilder().Unstructured().ContinueOnError().FilenameParam(false, files).Flatten().Do().Infos()
	if err != nil {
		return nil, nil, err
	}
	sources := map[string]string{}
	for _, info := range infos {
		m := Manifest{info.Object.(*unstructured.Unstructured), info.Source}
		kind := m.GroupVersionKind()
		_, ours := resources[kind.Kind]
		bears := bearing[kind.GroupKind()] != nil
		if bears && kind.Kind != kindNamespace && m.GetNamespace() == "" {
			m.SetNamespace(namespace)
		}
		switch earlier, repeated := sources[m.String()]; {
		case bears && (kind.Kind == kindNamespace || m.GetNamespace() != ""):
			manifests = append(manifests, m)
		case bears && (plan.IsShared(m) || kind.Kind == plan.KindResourceQuota || kind.Kind == plan.KindLimitRange):
			err = errors.Join(err, fmt.Errorf("%s: %s names no namespace, and the verdict depends on where it goes: give one there, or with -n", m.Source, m))
		case !ours && (kind.Group != v1alpha1.GroupName || kind.Kind == "TenantClaim"):
			skipped = append(skipped, m)
		case !ours || kind.GroupVersion() != v1alpha1.SchemeGroupVersion:
			err = errors.Join(err, fmt.Errorf("%s: there is no kind %s in %q: use %s, %s or %s, with apiVersion %s",
				m.Source, kind.Kind, m.GetAPIVersion(), KindTenant, KindProfile, KindTeam, v1alpha1.SchemeGroupVersion))
		case m.GetName() == "":
			err = errors.Join(err, fmt.Errorf("%s: a %s needs a metadata.name, in quotes if YAML would read it as a number", m.Source, kind.Kind))
		case repeated:
			err = errors.Join(err, fmt.Errorf("%s: %s is given a second time, after %s: keep one", m.Source, m, earlier))
		default:
			sources[m.String()] = m.Source
			manifests = append(manifests, m)
		}
	}
	return manifests, skipped, err
}

// ErrNoInput is the error of manifests among which HasTenancy finds none.
var ErrNoInput = fmt.Errorf("the input has no %s, %s or %s", KindTenant, KindProfile, KindTeam)

// HasTenancy says whether there is a tenant, a profile or a team among some manifests.
func HasTenancy(manifests []Manifest) bool { return slices.ContainsFunc(manifests, Manifest.ours) }

// parse reads the manifests in a text.
func parse(text string) (manifests []Manifest, err error) {
	infos, err := resource.NewLocalBuilder().Unstructured().Stream(strings.NewReader(text), "the release").Flatten().Do().Infos()
	for _, info := range infos {
		manifests = append(manifests, Manifest{Unstructured: info.Object.(*unstructured.Unstructured)})
	}
	return manifests, err
}
