package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"
)

// ballast is never touched, so it takes no memory. The collector counts it all
// the same, and so leaves a small build alone.
var ballast []byte

func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, 32<<20)
	}
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// interruptible returns a context that an interrupt ends, which stops any
// outside tools. The program then exits, even if it is still compiling.
func interruptible() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		stop()
		time.Sleep(time.Second / 2)
		os.Exit(exitInterrupted)
	})
	return ctx
}
