// Package cluster reads, for the kubectl plugin, what is installed and what exists.
package cluster

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/pager"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	tenancyv1alpha1 "github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned/typed/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// ErrNotInstalled means that the cluster does not know TenantNamespaces.
var ErrNotInstalled = errors.New("the TenantNamespace CRD is not installed in this cluster; install fission-tenancy with kubectl apply -f deploy/install.yaml")

// NoTenant is the error for a name that has no record.
func NoTenant(name string) error {
	return fmt.Errorf("%q is not a tenant; kubectl get tns lists those that are", name)
}

// Client reaches one cluster.
type Client struct {
	Kube     kubernetes.Interface
	Tenancy  tenancyv1alpha1.TenancyV1alpha1Interface
	Fission  *fission.Client
	metadata metadata.Interface
}

// New returns a Client that leaves the pace of its requests to the API server.
func New(config *rest.Config) (*Client, error) {
	config = rest.CopyConfig(config)
	config.QPS = -1
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	c := &Client{}
	if c.Kube, err = kubernetes.NewForConfigAndClient(config, httpClient); err != nil {
		return nil, err
	}
	if c.Tenancy, err = tenancyv1alpha1.NewForConfigAndClient(config, httpClient); err != nil {
		return nil, err
	}
	if c.Fission, err = fission.NewClient(config, httpClient); err != nil {
		return nil, err
	}
	c.metadata, err = metadata.NewForConfigAndClient(config, httpClient)
	return c, err
}

// Record reads one record. It returns nil where there is none.
func (c *Client) Record(ctx context.Context, name string) (*v1alpha1.TenantNamespace, error) {
	record, err := c.Tenancy.TenantNamespaces().Get(ctx, name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err) && apierrors.IsUnexpectedServerError(err):
		// For a resource that it does not know, the server answers with plain text and not a Status.
		return nil, ErrNotInstalled
	case apierrors.IsNotFound(err):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return record, nil
}

// Records reads the named records, which must exist, or all where no name is given.
func (c *Client) Records(ctx context.Context, names ...string) ([]*v1alpha1.TenantNamespace, error) {
	if len(names) == 0 {
		records, err := list[*v1alpha1.TenantNamespace](ctx, c.Tenancy.TenantNamespaces().List, metav1.ListOptions{})
		if apierrors.IsNotFound(err) {
			return nil, ErrNotInstalled
		}
		return records, err
	}
	var records []*v1alpha1.TenantNamespace
	var missing []error
	for _, name := range names {
		record, err := c.Record(ctx, name)
		if err != nil {
			return nil, err
		}
		if record == nil {
			missing = append(missing, NoTenant(name))
		}
		records = append(records, record)
	}
	if len(missing) > 0 {
		return nil, errors.Join(missing...)
	}
	return records, nil
}

// Triggers reads the HTTPTriggers of a namespace, or of all where it is empty. Without Fission's CRD there are none.
func (c *Client) Triggers(ctx context.Context, namespace string) ([]*fission.Trigger, error) {
	return orNone(list[*fission.Trigger](ctx, c.Fission.Triggers(namespace).List, metav1.ListOptions{}))
}

// FissionTenants reads the FissionTenants. Without Fission's CRD there are none.
func (c *Client) FissionTenants(ctx context.Context) ([]*fission.Tenant, error) {
	return orNone(list[*fission.Tenant](ctx, c.Fission.Tenants().List, metav1.ListOptions{}))
}

// Namespaces reads the metadata of every namespace, by name.
func (c *Client) Namespaces(ctx context.Context) (map[string]metav1.Object, error) {
	all, err := list[metav1.Object](ctx, c.metadata.Resource(namespaces).List, metav1.ListOptions{})
	return ByName(all), err
}

// list reads a list in pages, and returns its items as T.
func list[T any, L runtime.Object](ctx context.Context, page func(context.Context, metav1.ListOptions) (L, error), options metav1.ListOptions) ([]T, error) {
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return page(ctx, options)
	})
	all, _, err := pages.List(ctx, options)
	if err != nil {
		return nil, err
	}
	var items []T
	err = meta.EachListItem(all, func(item runtime.Object) error {
		items = append(items, item.(T))
		return nil
	})
	return items, err
}

func orNone[T any](items []T, err error) ([]T, error) {
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return items, err
}

// Named selects the objects of one name.
func Named(name string) metav1.ListOptions {
	return metav1.ListOptions{FieldSelector: fields.OneTermEqualSelector(metav1.ObjectNameField, name).String()}
}
