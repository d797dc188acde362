package provision

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/outcome"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

// keys keeps the tenant's derived keys, which the executor and the buildermgr share.
func (v *Provisioner) keys(ctx context.Context, p *pass.Pass, wanted bool) error {
	return p.Once("keys", func() error {
		var master, oldMaster []byte
		if wanted {
			var err error
			if master, oldMaster, err = v.master(ctx, p); err != nil {
				return err
			}
		}
		if len(master) == 0 {
			// Pods that find keys demand signed requests, which a Fission without a master never sends.
			return v.secrets.Prune(ctx, p, fission.KeysSecret)
		}
		data, err := fission.DeriveKeys(master, oldMaster, p.Name)
		if err != nil {
			return err
		}
		return v.secrets.Ensure(ctx, p, &corev1.Secret{ObjectMeta: marks.Meta(p.Name, fission.KeysSecret), Type: corev1.SecretTypeOpaque, Data: data})
	})
}

func (v *Provisioner) master(ctx context.Context, p *pass.Pass) (master, oldMaster []byte, err error) {
	at := p.Fission.Master
	secret, found, err := v.secrets.Cache.Get(ctx, p.Fission.Namespace, at.Secret)
	switch {
	case err != nil:
		return nil, nil, err
	case found && len(secret.Data[at.Key]) > 0:
		return secret.Data[at.Key], secret.Data[at.OldKey], nil
	case at.Optional:
		return nil, nil, nil
	default:
		return nil, nil, outcome.Fail(v1alpha1.ReasonMasterKeyMissing,
			"Secret %s/%s is missing or has no entry %q, so the tenant's keys cannot be derived. Restore it, or upgrade Fission's Helm release to make it.",
			p.Fission.Namespace, at.Secret, at.Key)
	}
}
