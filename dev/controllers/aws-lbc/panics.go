package main

import (
	"context"
	"fmt"
	"runtime"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// call makes a failure of a panic in the controller's own code, as its manager does. Any other panic stops the program.
func call(ctx context.Context, reconciler reconcile.Reconciler, request reconcile.Request) (failure error) {
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		function := panickingFunction()
		if !strings.HasPrefix(function, "sigs.k8s.io/aws-load-balancer-controller/") {
			panic(cause)
		}
		failure = fmt.Errorf("panic in %s: %v", function, cause)
	}()
	_, failure = reconciler.Reconcile(ctx, request)
	return failure
}

// A deferred function calls this, while the stack still holds the runtime's frames and then the culprit's.
func panickingFunction() string {
	counters := make([]uintptr, 16)
	frames := runtime.CallersFrames(counters[:runtime.Callers(3, counters)])
	for {
		if frame, hasMore := frames.Next(); !hasMore || !strings.HasPrefix(frame.Function, "runtime.") {
			return frame.Function
		}
	}
}
