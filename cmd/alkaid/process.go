package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"
)

// ballast returns bytes that are never touched, and so take no memory. The
// collector counts them all the same, and leaves a small build alone.
func ballast() []byte {
	if os.Getenv("GOGC") != "" {
		return nil
	}
	return make([]byte, 32<<20)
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
