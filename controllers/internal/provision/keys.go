package provision

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

// ensureKeys keeps the tenant's derived keys, which the executor and the buildermgr share.
func ensureKeys(ctx context.Context, p *apply.Pass, wanted bool) (err error) {
	var master, oldMaster []byte
	if wanted {
		if master, oldMaster, err = readMaster(ctx, p); err != nil {
			return err
		}
	}
	if len(master) == 0 {
		// Pods that find keys demand signed requests, which a Fission without a master never sends.
		return p.Kinds.Keys.Prune(ctx, p, fission.KeysSecret)
	}
	data, err := fission.DeriveKeys(master, oldMaster, p.Name)
	if err != nil {
		return err
	}
	return p.Kinds.Keys.Ensure(ctx, p, &corev1.Secret{ObjectMeta: marks.Meta(p.Name, fission.KeysSecret), Type: corev1.SecretTypeOpaque, Data: data})
}

func readMaster(ctx context.Context, p *apply.Pass) (master, oldMaster []byte, err error) {
	at := p.Fission.Master
	secret, found, err := p.Kinds.Keys.Cache.Get(ctx, p.Fission.Namespace, at.Secret)
	switch {
	case err != nil:
		return nil, nil, err
	case found && len(secret.Data[at.Key]) > 0:
		return secret.Data[at.Key], secret.Data[at.OldKey], nil
	case at.Optional:
		return nil, nil, nil
	default:
		return nil, nil, status.Fail(v1alpha1.ReasonMasterKeyMissing,
			"Secret %s/%s is missing or has no entry %q, so the tenant's keys cannot be derived. Restore it, or upgrade Fission's Helm release to make it.",
			p.Fission.Namespace, at.Secret, at.Key)
	}
}
