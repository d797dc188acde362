package health

import (
	"context"
	"errors"
	"regexp"
	"time"

	"go.uber.org/zap"
	"k8s.io/apimachinery/pkg/util/sets"
)

const (
	checkInterval = 100 * time.Millisecond
	// grace keeps a normal start, and a watch that is back at its first retry, out of the log.
	grace = 2 * time.Second
	// maxCauses bounds the log and the memory of an outage whose text keeps changing.
	maxCauses = 32
)

// ErrStarting is the readiness of a replica in which nothing has failed, but whose caches are still filling.
var ErrStarting = errors.New("the caches are still filling")

// Monitor checks ready until ctx ends, and hands each result to record. It logs
// each distinct cause of an outage once, and then the recovery.
func Monitor(ctx context.Context, ready func() error, record func(ready bool), log *zap.Logger) {
	ticker := time.NewTicker(checkInterval)
	defer ticker.Stop()
	m := monitor{log: log, logged: sets.New[string]()}
	for {
		err := ready()
		if ctx.Err() != nil {
			return
		}
		record(err == nil)
		m.observe(err)
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

type monitor struct {
	log *zap.Logger
	// saidReady is true while the last line logged says "Ready".
	saidReady    bool
	failingSince time.Time
	logged       sets.Set[string]
}

// localPort differs between attempts that fail for the same cause.
var localPort = regexp.MustCompile(`:\d+->`)

func (m *monitor) observe(err error) {
	if err == nil {
		if !m.saidReady {
			m.log.Info("Ready")
		}
		m.saidReady, m.failingSince = true, time.Time{}
		clear(m.logged)
		return
	}
	if m.failingSince.IsZero() {
		m.failingSince = time.Now()
	}
	cause := localPort.ReplaceAllString(err.Error(), "->")
	if time.Since(m.failingSince) < grace || m.logged.Has(cause) || len(m.logged) >= maxCauses {
		return
	}
	m.saidReady = false
	m.logged.Insert(cause)
	level := zap.ErrorLevel
	if errors.Is(err, ErrStarting) {
		level = zap.InfoLevel
	}
	m.log.Log(level, "Not ready", zap.String("cause", err.Error()))
}
