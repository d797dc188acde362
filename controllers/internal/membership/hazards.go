package membership

import (
	"fmt"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/outcome"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
)

// Hazards lists what Fission's setup puts at risk for a tenant.
func Hazards(p *pass.Pass, leaving bool) []status.Finding {
	installation := p.Fission
	listing := installation.ListedBy(p.Name)
	if p.Namespace == nil || p.Namespace.DeletionTimestamp != nil {
		if len(listing) == 0 {
			return nil
		}
		return hazard(v1alpha1.ConditionFissionRestartBlocked, v1alpha1.ReasonNamespaceStillListed,
			"Namespace %s is gone or going, and Fission still lists it in %s. FISSION WILL NOT START AGAIN, for any tenant, after its next restart. Unlist it now: %s",
			p.Name, outcome.Names(listing), installation.UnlistCommand(p.Name))
	}
	// A static Fission holds no archives of a namespace that it never served.
	hasArchives := installation.Dynamic() || len(listing) > 0 || p.Before.Served || p.WasTrue(v1alpha1.ConditionArchivesAtRisk)
	if hasArchives && (installation.Prunes(p.Name) || (leaving && installation.Pruner)) {
		return hazard(v1alpha1.ConditionArchivesAtRisk, v1alpha1.ReasonArchivePrunerEnabled,
			"Fission's archive pruner deletes the stored archives of namespace %s while its static list lacks that namespace. Turn the pruner off: %s",
			p.Name, installation.StopPrunerCommand())
	}
	return nil
}

func hazard(condition, reason, format string, args ...any) []status.Finding {
	return []status.Finding{{Condition: condition, Outcome: outcome.Done(reason, fmt.Sprintf(format, args...))}}
}
