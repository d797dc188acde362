package fission

import (
	"cmp"
	"fmt"
	"strconv"
)

const (
	// MostPolls is how many lists a second the executor's polling should cost the API server at most.
	MostPolls = 30
	// executorQPS is the limit that the executor sets on its own requests.
	executorQPS = 200
	// recommendedReaperInterval is that of deploy/fission-values.yaml, and defaultReaperInterval is Fission's own.
	recommendedReaperInterval, defaultReaperInterval = 120, 5
)

// Reapers has the intervals, in seconds, at which the executor looks for idle pods. Each look at pools lists
// the Environments and the Functions of every tenant, and each look at newdeploy functions lists the Environments.
type Reapers struct {
	Poolmgr, Newdeploy int
	// Apart says that one of them is set apart from the common interval.
	Apart bool
}

func readReapers(pod environment) Reapers {
	interval := func(variable string) int {
		seconds, err := strconv.ParseUint(cmp.Or(pod.value(variable), pod.value("OBJECT_REAPER_INTERVAL")), 10, 31)
		if err != nil {
			return defaultReaperInterval
		}
		return int(seconds)
	}
	const poolmgr, newdeploy = "POOLMGR_OBJECT_REAPER_INTERVAL", "NEWDEPLOY_OBJECT_REAPER_INTERVAL"
	return Reapers{interval(poolmgr), interval(newdeploy), pod.value(poolmgr)+pod.value(newdeploy) != ""}
}

// Polls is how many lists a second the executor asks for in a fleet of some size. It manages fewer where the lists take long.
func (i *Installation) Polls(tenants int) float64 {
	if i.Reapers.Poolmgr == 0 || i.Reapers.Newdeploy == 0 {
		// That does not turn the polling off, but the pause.
		return executorQPS
	}
	return float64(2*tenants)/float64(i.Reapers.Poolmgr) + float64(tenants)/float64(i.Reapers.Newdeploy)
}

// PollLessCommand gives the Helm command that brings Polls down to MostPolls.
func (i *Installation) PollLessCommand(tenants int) string {
	// Whole minutes leave the fleet some room to grow.
	seconds := max(recommendedReaperInterval, (3*tenants/MostPolls/60+1)*60)
	change := fmt.Sprintf("--set executor.objectReaperInterval=%d", seconds)
	if i.Reapers.Apart {
		change += fmt.Sprintf(",executor.poolmgr.objectReaperInterval=%d,executor.newdeploy.objectReaperInterval=%[1]d", seconds)
	}
	return i.upgrade(change)
}
