package queue

import (
	"container/list"
	"sync"
)

// Lane is the urgency of a key. Earlier lanes go first.
type Lane int

// The lanes.
const (
	// Repair is for a tenant that worked and may have stopped working.
	Repair Lane = iota
	// Urgent is for a tenant that somebody is waiting for.
	Urgent
	// Retry is for a tenant that is failing. It has workers of its own.
	Retry
	// Bulk is for changes that reach many tenants at once.
	Bulk
	// Resync is for checks that are expected to find nothing.
	Resync
	laneCount
)

// lanes orders the keys of a workqueue: by lane, then first in, first out.
type lanes struct {
	mu      sync.Mutex
	waiting [laneCount]list.List
	places  map[string]place
	// asked holds the most urgent lane that a key was added with since it was last popped.
	asked map[string]Lane
	// popped is the lane of the key that Pop returned last.
	popped Lane
}

type place struct {
	lane    Lane
	element *list.Element
}

func newLanes() *lanes { return &lanes{places: map[string]place{}, asked: map[string]Lane{}} }

func (l *lanes) ask(key string, lane Lane) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if before, asked := l.asked[key]; !asked || lane < before {
		l.asked[key] = lane
	}
}

// Touch moves a waiting key ahead if it has become more urgent.
func (l *lanes) Touch(key string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if at, lane := l.places[key], l.laneOf(key); lane < at.lane {
		l.waiting[at.lane].Remove(at.element)
		l.places[key] = place{lane, l.waiting[lane].PushBack(key)}
	}
}

func (l *lanes) Push(key string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	lane := l.laneOf(key)
	l.places[key] = place{lane, l.waiting[lane].PushBack(key)}
}

// laneOf defaults to Resync for a key that was popped between ask and Add: that pop did the urgent work.
func (l *lanes) laneOf(key string) Lane {
	if lane, asked := l.asked[key]; asked {
		return lane
	}
	return Resync
}

func (l *lanes) Len() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.places)
}

func (l *lanes) Pop() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	for lane := range laneCount {
		if first := l.waiting[lane].Front(); first != nil {
			key := l.waiting[lane].Remove(first).(string)
			delete(l.places, key)
			delete(l.asked, key)
			l.popped = lane
			return key
		}
	}
	return ""
}

func (l *lanes) lastPopped() Lane {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.popped
}
