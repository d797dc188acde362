package cluster

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/internal/archives"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// Archives reaches the stored archives of a namespace. One that has no keys, as after its offboarding, takes the right to read Fission's master key.
func (c *Client) Archives(ctx context.Context, installation *fission.Installation, namespace string) (*archives.Store, error) {
	if !installation.Installed() || installation.SharesKey() {
		return nil, errors.New("nothing tells whose an archive is, since no Fission with a key for each tenant is installed")
	}
	core := c.Kube.CoreV1()
	secret, err := core.Secrets(namespace).Get(ctx, fission.KeysSecret, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		if secret, err = core.Secrets(installation.Namespace).Get(ctx, installation.Master.Secret, metav1.GetOptions{}); err == nil {
			secret.Data, err = fission.DeriveKeys(secret.Data[installation.Master.Key], nil, namespace)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read its key: %w", err)
	}
	return archives.NewStore(core.RESTClient(), installation.Namespace, namespace, secret.Data)
}

// Packages reads those of one namespace, by name. A missing CRD is an error, since the Packages may come back with it.
func (c *Client) Packages(ctx context.Context, namespace string) (map[string]fission.Package, error) {
	objects, err := list[*fission.Object](c.Fission.Objects(fission.ResourcePackages, namespace).List(ctx, metav1.ListOptions{}))
	if err != nil {
		return nil, fmt.Errorf("cannot list its Packages: %w", err)
	}
	packages := map[string]fission.Package{}
	for _, object := range objects {
		packages[object.Name] = object.AsPackage()
	}
	return packages, nil
}
