package soak

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/common/expfmt"
	prometheus "github.com/prometheus/common/model"

	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/subprocess"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

const (
	retryInterval = time.Second
	// silentPeriod spans a resync and a retry, which must make no request either.
	silentPeriod     = 3 * retryInterval
	longSilentPeriod = 15 * time.Second
	// Goroutines and connections come and go with scrapes and renewals, by up to these numbers.
	goroutineSlack, connectionSlack = 10, 2
	goroutinesPerWatch              = 15
)

var (
	logFolder = testenv.Path(".run", "soak")
	crash     = regexp.MustCompile(`(?mi)^.*(panic|fatal error).*$`)
)

// resyncInterval is too long, for even seeds, to make up for a lost wake-up.
func resyncInterval(seed uint64) time.Duration {
	if seed%2 == 0 {
		return time.Hour
	}
	return retryInterval
}

// replica is a tenant-controller process behind a proxy of its own. Like a pod, it is started again whenever it ends.
type replica struct {
	proxy   *faultproxy.Proxy
	address string
	process atomic.Pointer[subprocess.Process]
}

func startReplica(t *testing.T, name string, resync time.Duration, listed []string) *replica {
	r := &replica{proxy: env.Proxy(t), address: testenv.FreeAddress(t)}
	log := filepath.Join(logFolder, name+".log")
	testenv.Must(t, errors.Join(os.MkdirAll(logFolder, 0o750), os.RemoveAll(log)))
	program, flags := testenv.Build(t, "cmd/tenant-controller"), []string{
		"--kubeconfig=" + testenv.Kubeconfig(t, r.proxy.Config(env.ControllerConfig(t))),
		"--http-address=" + r.address,
		"--leader-elect",
		"--previews",
		"--static-namespaces=" + strings.Join(listed, ","),
		"--retry-interval=" + retryInterval.String(),
		"--resync-interval=" + resync.String(),
	}
	start := func() error {
		process, err := subprocess.Start(env.Command(program, flags...), log)
		if err == nil {
			r.process.Store(process)
		}
		return err
	}
	testenv.Must(t, start())

	var group sync.WaitGroup
	t.Cleanup(group.Wait)
	group.Go(func() {
		for r.outlive(t.Context()) {
			if err := start(); err != nil {
				t.Error(err)
				return
			}
		}
	})
	return r
}

// outlive waits until the process has ended, and ends it with ctx. It says whether to start another.
func (r *replica) outlive(ctx context.Context) bool {
	process := r.process.Load()
	select {
	case <-process.Done():
		return sleep(ctx, 200*time.Millisecond) == nil
	case <-ctx.Done():
		process.Stop(10 * time.Second)
		return false
	}
}

// usage is what a replica holds.
type usage struct{ goroutines, connections, watches int }

func (r *replica) scrape(ctx context.Context) (held usage, leads, ready bool, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+r.address+"/metrics", nil)
	if err != nil {
		return held, false, false, err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return held, false, false, err
	}
	defer response.Body.Close()
	parser := expfmt.NewTextParser(prometheus.UTF8Validation)
	families, err := parser.TextToMetricFamilies(response.Body)
	gauge := func(name string) (sum int) {
		for _, metric := range families[name].GetMetric() {
			sum += int(metric.GetGauge().GetValue())
		}
		return sum
	}
	held = usage{gauge("go_goroutines"), r.proxy.Connections(), len(r.proxy.Open(faultproxy.Match{Verb: "watch"}))}
	return held, gauge("fission_tenancy_leader") == 1, gauge("fission_tenancy_ready") == 1, err
}

// peak returns the most that any replica holds, once all are ready and exactly one leads.
func (r *run) peak(ctx context.Context) (most usage, err error) {
	leaders := 0
	for i, replica := range r.replicas {
		held, leads, ready, err := replica.scrape(ctx)
		if err != nil || !ready {
			return most, errors.Join(fmt.Errorf("replica %d is not ready", i), err)
		}
		if leads {
			leaders++
		}
		most = usage{max(most.goroutines, held.goroutines), max(most.connections, held.connections), max(most.watches, held.watches)}
	}
	if leaders != 1 {
		return most, fmt.Errorf("%d replicas lead", leaders)
	}
	return most, nil
}

func (r *run) measureIdle(ctx context.Context) error {
	return await(ctx, "the replicas to start", func() (err error) {
		if _, err = r.peak(ctx); err == nil {
			err = r.checkSilence(ctx, silentPeriod)
		}
		if err == nil {
			r.idle, err = r.peak(ctx)
		}
		return err
	})
}

// checkLeaks allows for the watches that start only when a tenant first needs them.
func (r *run) checkLeaks(ctx context.Context) error {
	for _, replica := range r.replicas {
		open := replica.proxy.Open(faultproxy.Match{Verb: "watch"})
		if watch, found := repeated(open); found {
			return fmt.Errorf("a replica leaks: %s is open twice", watch)
		}
		if i := slices.IndexFunc(open, func(watch faultproxy.Request) bool { return strings.Contains(watch.String()+watch.Selectors, r.prefix) }); i >= 0 {
			return fmt.Errorf("a replica leaks: %s is for one tenant", open[i])
		}
	}
	held, err := r.peak(ctx)
	if err != nil {
		return err
	}
	goroutines := r.idle.goroutines + goroutinesPerWatch*(held.watches-r.idle.watches) + goroutineSlack
	bound := func(what string, count, most int) error {
		if count > most {
			return fmt.Errorf("a replica leaks %s: it holds %+v, and began with %+v", what, held, r.idle)
		}
		return nil
	}
	return errors.Join(bound("goroutines", held.goroutines, goroutines), bound("connections", held.connections, r.idle.connections+connectionSlack))
}

// checkSilence allows a replica only its Lease, and to renew its watches.
func (r *run) checkSilence(ctx context.Context, period time.Duration) error {
	for _, replica := range r.replicas {
		replica.proxy.Reset()
	}
	err := sleep(ctx, period)
	noise := faultproxy.Match{If: func(request faultproxy.Request) bool { return request.Resource != "leases" && request.Verb != "watch" }}
	for _, replica := range r.replicas {
		if requests := replica.proxy.Requests(noise); len(requests) > 0 {
			err = errors.Join(err, fmt.Errorf("the controller is not silent: %d requests in %s, such as %v", len(requests), period, requests[:min(10, len(requests))]))
		}
		// A watch lasts for minutes, so none needs to be renewed twice.
		if watch, found := repeated(replica.proxy.Requests(faultproxy.Match{Verb: "watch"})); found {
			err = errors.Join(err, fmt.Errorf("the controller keeps opening a watch: %s, twice in %s", watch, period))
		}
	}
	return err
}

// watchedTwice are the resources that two parts of the controller watch, each for other fields.
var watchedTwice = map[string]int{"deployments": 1, "httptriggers": 1, "functions": 1, "timetriggers": 1, "kuberneteswatchtriggers": 1}

// repeated finds a watch that was asked for twice, whatever the answers.
func repeated(requests []faultproxy.Request) (faultproxy.Request, bool) {
	seen := map[faultproxy.Request]int{}
	for _, request := range requests {
		request.Time, request.Code = time.Time{}, 0
		if seen[request]++; seen[request] > 1+watchedTwice[request.Resource] {
			return request, true
		}
	}
	return faultproxy.Request{}, false
}

func (r *run) checkCrashes() error {
	for _, replica := range r.replicas {
		if line := crash.FindString(replica.process.Load().Output()); line != "" {
			return fmt.Errorf("a replica crashed: %s", line)
		}
	}
	return nil
}
