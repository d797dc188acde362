package queue

import (
	"slices"
	"sync"

	"k8s.io/client-go/util/workqueue"
)

// laneMetrics has the lanes share one set of metrics. Counters add up by themselves,
// but each lane would set the two gauges of work in progress to its own value.
type laneMetrics struct {
	workqueue.MetricsProvider
	lane Lane
	all  *inProgress
}

// inProgress holds the latest value of each lane, in seconds.
type inProgress struct {
	mu                  sync.Mutex
	unfinished, longest [lanes]float64
}

type gaugeFunc func(float64)

func (set gaugeFunc) Set(value float64) { set(value) }

func (m laneMetrics) NewUnfinishedWorkSecondsMetric(name string) workqueue.SettableGaugeMetric {
	shared := m.MetricsProvider.NewUnfinishedWorkSecondsMetric(name)
	return gaugeFunc(func(seconds float64) {
		m.all.mu.Lock()
		defer m.all.mu.Unlock()
		m.all.unfinished[m.lane] = seconds
		var sum float64
		for _, each := range m.all.unfinished {
			sum += each
		}
		shared.Set(sum)
	})
}

func (m laneMetrics) NewLongestRunningProcessorSecondsMetric(name string) workqueue.SettableGaugeMetric {
	shared := m.MetricsProvider.NewLongestRunningProcessorSecondsMetric(name)
	return gaugeFunc(func(seconds float64) {
		m.all.mu.Lock()
		defer m.all.mu.Unlock()
		m.all.longest[m.lane] = seconds
		shared.Set(slices.Max(m.all.longest[:]))
	})
}
