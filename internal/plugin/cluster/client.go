package cluster

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	tenancyv1alpha1 "github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned/typed/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// ErrNotInstalled means that the cluster does not know TenantNamespaces.
var ErrNotInstalled = errors.New("the TenantNamespace CRD is not installed in this cluster; install fission-tenancy with kubectl apply -f deploy/install.yaml")

// NoTenant is the error for a name that has no TenantNamespace.
func NoTenant(name string) error {
	return fmt.Errorf("%q is not a tenant; kubectl get tns lists those that are", name)
}

// Client reaches one cluster.
type Client struct {
	Kube    kubernetes.Interface
	Tenancy tenancyv1alpha1.TenancyV1alpha1Interface
	Fission *fission.Client
	Dynamic dynamic.Interface

	metadata metadata.Interface
	answers  atomic.Int64
}

// New returns a Client that leaves the pace of its requests to the API server.
func New(config *rest.Config) (*Client, error) {
	config = rest.CopyConfig(config)
	config.QPS = -1
	c := &Client{}
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return counting{next, &c.answers} })
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	if c.Kube, err = kubernetes.NewForConfigAndClient(config, httpClient); err != nil {
		return nil, err
	}
	if c.Tenancy, err = tenancyv1alpha1.NewForConfigAndClient(config, httpClient); err != nil {
		return nil, err
	}
	if c.Fission, err = fission.NewClient(config, httpClient); err != nil {
		return nil, err
	}
	if c.Dynamic, err = dynamic.NewForConfigAndClient(config, httpClient); err != nil {
		return nil, err
	}
	c.metadata, err = metadata.NewForConfigAndClient(config, httpClient)
	return c, err
}

// Answers counts the responses that the API server has given this Client.
func (c *Client) Answers() int64 { return c.answers.Load() }

// counting is a transport that counts its responses.
type counting struct {
	next    http.RoundTripper
	answers *atomic.Int64
}

func (c counting) RoundTrip(request *http.Request) (*http.Response, error) {
	defer c.answers.Add(1)
	return c.next.RoundTrip(request)
}

// Tenant reads one TenantNamespace. It returns nil where there is none.
func (c *Client) Tenant(ctx context.Context, name string) (*v1alpha1.TenantNamespace, error) {
	tenant, err := c.Tenancy.TenantNamespaces().Get(ctx, name, metav1.GetOptions{})
	switch {
	case unknownResource(err):
		return nil, ErrNotInstalled
	case apierrors.IsNotFound(err):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return tenant, nil
}

// unknownResource tells a missing CRD from a missing object: for the first, the server answers with plain text and not a Status.
func unknownResource(err error) bool {
	return apierrors.IsNotFound(err) && apierrors.IsUnexpectedServerError(err)
}

// Existing reads those of the named TenantNamespaces that exist, or all where no name is given.
func (c *Client) Existing(ctx context.Context, names ...string) ([]*v1alpha1.TenantNamespace, error) {
	tenants, err := among(names, (*v1alpha1.TenantNamespace).GetName, func(name string) ([]*v1alpha1.TenantNamespace, error) {
		if name == "" {
			return list[*v1alpha1.TenantNamespace](c.Tenancy.TenantNamespaces().List(ctx, metav1.ListOptions{}))
		}
		tenant, err := c.Tenant(ctx, name)
		if tenant == nil {
			return nil, err
		}
		return []*v1alpha1.TenantNamespace{tenant}, nil
	})
	if apierrors.IsNotFound(err) {
		return nil, ErrNotInstalled
	}
	return tenants, err
}

// Tenants is Existing, with an error for each name that is no tenant.
func (c *Client) Tenants(ctx context.Context, names ...string) ([]*v1alpha1.TenantNamespace, error) {
	tenants, err := c.Existing(ctx, names...)
	if err != nil {
		return nil, err
	}
	found := ByName(tenants)
	for _, name := range names {
		if found[name] == nil {
			err = errors.Join(err, NoTenant(name))
		}
	}
	return tenants, err
}

// Triggers reads the HTTPTriggers of some namespaces, or of all where none is named. Without Fission's CRD there are none.
func (c *Client) Triggers(ctx context.Context, namespaces ...string) ([]*fission.Trigger, error) {
	return orNone(among(namespaces, (*fission.Trigger).GetNamespace, func(namespace string) ([]*fission.Trigger, error) {
		return list[*fission.Trigger](c.Fission.Triggers(namespace).List(ctx, metav1.ListOptions{}))
	}))
}

// Objects reads every Function, Environment or trigger of one kind, by namespace. Without its CRD there are none.
func (c *Client) Objects(ctx context.Context, resource string) (map[string][]*fission.Object, error) {
	all, err := orNone(list[*fission.Object](c.Fission.Objects(resource, metav1.NamespaceAll).List(ctx, metav1.ListOptions{})))
	return group(all, (*fission.Object).GetNamespace), err
}

// Environments reads the Environments of all namespaces. Without their CRD there are none.
func (c *Client) Environments(ctx context.Context) (map[cache.ObjectName]*fission.Environment, error) {
	all, err := orNone(list[*fission.Environment](c.Fission.Environments(metav1.NamespaceAll).List(ctx, metav1.ListOptions{})))
	if err != nil {
		return nil, err
	}
	named := map[cache.ObjectName]*fission.Environment{}
	for _, environment := range all {
		named[cache.MetaObjectToName(environment)] = environment
	}
	return named, nil
}

// FissionTenants reads the FissionTenants. Without Fission's CRD there are none.
func (c *Client) FissionTenants(ctx context.Context) ([]*fission.Tenant, error) {
	return orNone(list[*fission.Tenant](c.Fission.Tenants().List(ctx, metav1.ListOptions{})))
}

// Namespaces reads those of the named namespaces that exist, or all where no name is given.
func (c *Client) Namespaces(ctx context.Context, names ...string) (map[string]*corev1.Namespace, error) {
	all, err := among(names, (*corev1.Namespace).GetName, func(name string) ([]*corev1.Namespace, error) {
		if name == "" {
			return list[*corev1.Namespace](c.Kube.CoreV1().Namespaces().List(ctx, metav1.ListOptions{}))
		}
		namespace, err := c.Kube.CoreV1().Namespaces().Get(ctx, name, metav1.GetOptions{})
		return orNone([]*corev1.Namespace{namespace}, err)
	})
	return ByName(all), err
}

// Quotas reads the ResourceQuotas of some namespaces, or of all where none is named, by namespace.
func (c *Client) Quotas(ctx context.Context, namespaces ...string) (map[string][]*corev1.ResourceQuota, error) {
	return byNamespace(namespaces, func(namespace string) ([]*corev1.ResourceQuota, error) {
		return list[*corev1.ResourceQuota](c.Kube.CoreV1().ResourceQuotas(namespace).List(ctx, metav1.ListOptions{}))
	})
}

// LimitRanges is Quotas for LimitRanges.
func (c *Client) LimitRanges(ctx context.Context, namespaces ...string) (map[string][]*corev1.LimitRange, error) {
	return byNamespace(namespaces, func(namespace string) ([]*corev1.LimitRange, error) {
		return list[*corev1.LimitRange](c.Kube.CoreV1().LimitRanges(namespace).List(ctx, metav1.ListOptions{}))
	})
}

// Bindings is Quotas for RoleBindings.
func (c *Client) Bindings(ctx context.Context, namespaces ...string) (map[string][]*rbacv1.RoleBinding, error) {
	return byNamespace(namespaces, func(namespace string) ([]*rbacv1.RoleBinding, error) {
		return list[*rbacv1.RoleBinding](c.Kube.RbacV1().RoleBindings(namespace).List(ctx, metav1.ListOptions{}))
	})
}

// Metadata is Quotas for the metadata of any resource. Without its CRD there are no objects.
func (c *Client) Metadata(ctx context.Context, resource schema.GroupVersionResource, options metav1.ListOptions, namespaces ...string) (map[string][]metav1.Object, error) {
	return byNamespace(namespaces, func(namespace string) ([]metav1.Object, error) {
		return orNone(list[metav1.Object](c.metadata.Resource(resource).Namespace(namespace).List(ctx, options)))
	})
}

// PullSecrets names, by namespace, the Secrets that images can be pulled with. The kubelet passes over those of any other type.
func (c *Client) PullSecrets(ctx context.Context, labelSelector string, namespaces ...string) (map[string][]string, error) {
	names := map[string][]string{}
	for _, kind := range []corev1.SecretType{corev1.SecretTypeDockerConfigJson, corev1.SecretTypeDockercfg} {
		found, err := c.Metadata(ctx, secrets, metav1.ListOptions{FieldSelector: "type=" + string(kind), LabelSelector: labelSelector}, namespaces...)
		if err != nil {
			return nil, err
		}
		for namespace, objects := range found {
			names[namespace] = append(names[namespace], Names(objects)...)
		}
	}
	return names, nil
}
