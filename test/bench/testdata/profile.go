package main

import (
	"errors"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"syscall"
)

// The benchmark builds this file into the controller. The CPU is profiled from
// the start, and each SIGUSR1 leaves cpu.pprof and then heap.pprof in $BENCH_PROFILES.
func init() {
	path := func(name string) string { return filepath.Join(os.Getenv("BENCH_PROFILES"), name) }
	check := func(errs ...error) {
		if err := errors.Join(errs...); err != nil {
			log.Fatal(err)
		}
	}
	cut := make(chan os.Signal, 1)
	signal.Notify(cut, syscall.SIGUSR1)
	go func() {
		for {
			cpu, err := os.Create(path("partial"))
			check(err, pprof.StartCPUProfile(cpu))
			<-cut
			pprof.StopCPUProfile()
			check(cpu.Close(), os.Rename(cpu.Name(), path("cpu.pprof")))

			runtime.GC()
			heap, err := os.Create(path("partial"))
			check(err, pprof.WriteHeapProfile(heap), heap.Close(), os.Rename(path("partial"), path("heap.pprof")))
		}
	}()
}
