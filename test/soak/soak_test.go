package soak

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fission-tenancy/fission-tenancy/test/framework/controlplane"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

var (
	operationsFlag = flag.Int("operations", shortRun, "how many operations to run")
	seedFlag       = flag.Uint64("seed", 1, "the seed; 0 picks one")
	mostTenants    = flag.Int("tenants", 100, "the most tenants that users act on at once")
	patience       = flag.Duration("patience", 3*time.Minute, "how long any wait may take, with faults in a row")
)

// A tenant gets between these numbers of operations in a round.
const fewestSteps, mostSteps = 8, 25

// shortRun is the number of operations in `make test`.
const shortRun = 60

// isLong says whether there is time for the slow faults and checks.
func isLong() bool { return *operationsFlag > shortRun }

var env *testenv.Env

func TestMain(m *testing.M) {
	testenv.Main(m, &env, testenv.Options{
		Plane:   controlplane.Options{Controllers: []string{"namespace", "clusterrole-aggregation"}},
		Install: true,
		// The witness checks the statuses, and misses none when etcd is restored.
		UncheckedStatus: true,
		Setup: func(t testing.TB, env *testenv.Env) {
			standin.Install(t, env, standin.Options{})
			env.ApplyYAML(t, env.Helm(t, "template", "fission-tenancy", testenv.Path("deploy/chart"), "--namespace="+testenv.ControllerNamespace, "--set=previews.enabled=true",
				"--show-only=templates/previews.yaml", "--show-only=templates/controller-rbac.yaml", "--show-only=templates/policies/policies.yaml"))
		},
	})
}

func TestSoak(t *testing.T) {
	seed := *seedFlag
	if seed == 0 {
		seed = 1 + rand.Uint64N(1e9)
	}
	again := fmt.Sprintf("make soak SEED=%d OPERATIONS=%d ARGS=-tenants=%d", seed, *operationsFlag, *mostTenants)
	t.Logf("%s (a resync every %s)", again, resyncInterval(seed))
	r := startRun(t, seed, max(1, min(*mostTenants, *operationsFlag/fewestSteps)))
	// A restore takes two rounds.
	fewestRounds := 1
	if isLong() {
		fewestRounds = 2
	}
	steps := min(mostSteps, 1+(*operationsFlag-1)/(fewestRounds*len(r.tenants)))

	// A finding of the witness ends every wait, so that the trails still show what led to it.
	ctx := r.witness.untilFinding(t.Context())
	judge := func(stage string, err error) {
		if err = errors.Join(r.witness.verdict(), err, r.checkCrashes()); err != nil {
			t.Fatalf("%s: %v\n\nThe replicas' logs are in %s. To repeat: %s", stage, err, logFolder, again)
		}
	}
	for round, done := 0, 0; done < *operationsFlag; round++ {
		stage, start := fmt.Sprint("round ", round), time.Now()
		judge(stage, r.storm(ctx, round, steps))
		if isLong() && round%4 == 0 {
			judge(stage, r.snapshot(ctx))
		}
		stormed := time.Now()
		judge(stage, r.converge(ctx))
		done += steps * len(r.tenants)
		t.Logf("%d operations hold: %.0f s of faults, %.0f s to converge", done, stormed.Sub(start).Seconds(), time.Since(stormed).Seconds())

		if start = time.Now(); round%4 == 1 {
			judge("the restore", r.restore(ctx))
			judge("after the restore", r.converge(ctx))
			t.Logf("a restore of etcd holds: %.0f s", time.Since(start).Seconds())
		}
	}
	if isLong() {
		// With no second try, since a controller that is noisy now and then passes a short window in the end.
		judge("at the end", r.checkSilence(ctx, longSilentPeriod))
	}
	t.Logf("done: %v", r.tally.counts)
	t.Logf("the witness judged: %v", r.witness.judged.counts)
}

// run is a set of tenants, and the replicas that serve them.
type run struct {
	seed uint64
	// prefix begins the name of all that the run makes.
	prefix   string
	api      *api
	replicas []*replica
	witness  *witness
	tenants  []*tenant
	teams    []string
	webhook  *webhook
	// settings are the administrator's latest.
	settings atomic.Pointer[settings]
	// backup is what the snapshot of etcd holds.
	backup *backup
	// idle is what a replica holds when it has nothing to do.
	idle  usage
	tally tally
}

var runs atomic.Int64

func startRun(t *testing.T, seed uint64, tenants int) *run {
	prefix := fmt.Sprintf("seed%d-run%d-", seed, runs.Add(1))
	r := &run{seed: seed, prefix: prefix, api: newAPI(t), witness: startWitness(t, prefix)}
	var listed, hooked []string
	for i := range tenants {
		tenant := &tenant{run: r, number: i, name: fmt.Sprintf("%s%02d", prefix, i), listed: i%5 == 4, random: r.source(i)}
		r.tenants = append(r.tenants, tenant)
		if tenant.listed {
			listed = append(listed, tenant.name)
		}
		if i%4 == 1 {
			hooked = append(hooked, tenant.name)
		}
	}
	testenv.Must(t, r.foundTeams(t.Context()))
	r.webhook = startWebhook(t, prefix, hooked)
	for i := range 2 {
		r.replicas = append(r.replicas, startReplica(t, fmt.Sprintf("%s%d", prefix, i), resyncInterval(seed), listed))
	}
	testenv.Must(t, r.measureIdle(t.Context()))
	return r
}

// source gives each of the run's actors a stream of its own, so that their pace does not change their choices.
func (r *run) source(stream int) *rand.Rand { return rand.New(rand.NewPCG(r.seed, uint64(stream))) }

// storm runs one round's operations and faults.
func (r *run) storm(ctx context.Context, round, steps int) error {
	group, ctx := errgroup.WithContext(ctx)
	var busy sync.WaitGroup
	for _, t := range r.tenants {
		busy.Add(1)
		group.Go(func() error {
			defer busy.Done()
			return t.explain(t.act(ctx, steps))
		})
	}
	var finished atomic.Bool
	group.Go(func() error { busy.Wait(); finished.Store(true); return nil })
	group.Go(func() error { return r.torment(ctx, round, finished.Load) })
	return group.Wait()
}

// converge waits until every check holds at once, and lets the models learn how their races ended.
func (r *run) converge(ctx context.Context) error {
	var seen []*observation
	err := await(ctx, "convergence", func() (err error) {
		if err = r.checkShared(ctx); err != nil {
			return err
		}
		if _, err = r.checkTenants(ctx); err != nil {
			return err
		}
		if err = r.checkSilence(ctx, silentPeriod); err != nil {
			return err
		}
		seen, err = r.checkTenants(ctx)
		return errors.Join(err, r.checkShared(ctx), r.checkLeaks(ctx))
	})
	if err != nil {
		return err
	}
	r.witness.converged()
	for i, t := range r.tenants {
		if err := t.checkBoundary(ctx, seen[i]); err != nil {
			return t.explain(err)
		}
		t.learn(seen[i])
	}
	return nil
}

// checkTenants reports on the first few tenants that differ from their models.
func (r *run) checkTenants(ctx context.Context) (seen []*observation, err error) {
	var failures []error
	for _, t := range r.tenants {
		o, err := t.check(ctx)
		if seen = append(seen, o); err != nil {
			if failures = append(failures, t.explain(err)); len(failures) == 5 {
				break
			}
		}
	}
	return seen, errors.Join(failures...)
}

// await polls until check returns nil. Otherwise it returns check's last error.
func await(ctx context.Context, what string, check func() error) error {
	deadline := time.Now().Add(*patience)
	for pause := 20 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		err := check()
		if err == nil {
			return nil
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("waited %s for %s: %w", *patience, what, err)
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
}

func sleep(ctx context.Context, period time.Duration) error {
	select {
	case <-time.After(period):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// tally counts operations and faults by name, to show what a run covered.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (t *tally) add(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	t.counts[name]++
}
