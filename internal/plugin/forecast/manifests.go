package forecast

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/cli-runtime/pkg/resource"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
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

// Manifest is one object as a user wrote it. It stays untyped, since applying it depends on which fields are left out.
type Manifest struct {
	*unstructured.Unstructured
	// Source names its file.
	Source string
}

func (m Manifest) String() string { return m.GetKind() + "/" + m.GetName() }

// Read reads files as kubectl does. It returns the manifests of tenants, profiles and teams, and the others apart.
func Read(files *resource.FilenameOptions) (manifests, skipped []Manifest, err error) {
	infos, err := resource.NewLocalBuilder().Unstructured().ContinueOnError().FilenameParam(false, files).Flatten().Do().Infos()
	if err != nil {
		return nil, nil, err
	}
	sources := map[string]string{}
	for _, info := range infos {
		m := Manifest{info.Object.(*unstructured.Unstructured), info.Source}
		kind := m.GroupVersionKind()
		_, ours := resources[kind.Kind]
		switch earlier, repeated := sources[m.String()]; {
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
	if err == nil && len(manifests) == 0 {
		err = fmt.Errorf("the input has no %s, %s or %s", KindTenant, KindProfile, KindTeam)
	}
	return manifests, skipped, err
}
