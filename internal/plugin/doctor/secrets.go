package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
)

// checkPullSecrets finds imagePullSecrets that name nothing. The controller cannot, as it may not read tenants' Secrets.
func (e *exam) checkPullSecrets(ctx context.Context) error {
	named := map[string][]v1alpha1.SecretReference{}
	for _, tenant := range e.tenants {
		accounts := e.sources.Resolve(tenant).Wanted.ServiceAccounts
		if accounts != nil && len(accounts.ImagePullSecrets) > 0 && !standing.Leaving(tenant) && e.living(tenant.Name) {
			named[tenant.Name] = accounts.ImagePullSecrets
		}
	}
	if len(named) == 0 {
		e.add(OK, "", "No tenant has imagePullSecrets.")
		return nil
	}
	usable, err := e.client.PullSecrets(ctx, "")
	if err != nil {
		return err
	}
	missingIn := map[string][]string{}
	for _, tenant := range e.tenants {
		for _, secret := range named[tenant.Name] {
			// The controller makes the shared copy, and the tenant's status tells if it cannot.
			if secret.Name != v1alpha1.PullSecretName && !slices.Contains(usable[tenant.Name], secret.Name) {
				missingIn[secret.Name] = append(missingIn[secret.Name], tenant.Name)
			}
		}
	}
	for _, secret := range slices.Sorted(maps.Keys(missingIn)) {
		tenants := strings.Join(missingIn[secret], ", ")
		e.add(Problem, fmt.Sprintf("Create it there with kubectl create secret docker-registry %s, or share one with pullSecretFrom.", secret),
			"imagePullSecrets names Secret %s, which does not exist or is no pull Secret in %s. Private images cannot be pulled with it.", secret, tenants)
	}
	e.passUnlessFound("Every Secret that imagePullSecrets names exists.")
	return nil
}
