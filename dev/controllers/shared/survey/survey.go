// Package survey draws objects and updates, stores them in a real API server, and prints what a controller makes of them.
package survey

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"net/http"
	"os"
	"os/signal"
	"reflect"
	"syscall"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/klog/v2"
	controllerlog "sigs.k8s.io/controller-runtime/pkg/log"
)

// Namespace holds the objects that are drawn.
const Namespace = "shop"

// Controller is a real controller that is set up for one site.
type Controller interface {
	// Reset forgets the last object, and returns what runs without one.
	Reset(ctx context.Context) Running
	// Reconcile returns once the controller has done all that it will with this stored object.
	Reconcile(ctx context.Context, stored *Object) Outcome
	Stop()
}

// Start sets a controller up.
type Start func(ctx context.Context, api *APIServer, site Site) Controller

// Main is the whole of a program.
func Main(start Start) {
	flags := flag.NewFlagSet(os.Args[0], flag.ExitOnError)
	path := flags.String("plan", "", "the `file` that says which objects are drawn")
	count := flags.Int("answers", 3000, "how many to print; every third is about an update")
	skipped := flags.Int("skip", 0, "how many of the first answers to leave out")
	seed := flags.Uint64("seed", 1, "the same seed draws the same objects")
	Must(flags.Parse(os.Args[1:]))

	// A closed output must be an error, so that the API server is stopped.
	signal.Ignore(syscall.SIGPIPE)
	http.DefaultTransport = LoopbackClient().Transport
	klog.SetLogger(logr.Discard())
	controllerlog.SetLogger(logr.Discard())
	if err := run(start, *path, *skipped, *count, *seed); err != nil {
		log.Fatal(err)
	}
}

func run(start Start, path string, skipped, count int, seed uint64) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	plan, err := readPlan(path)
	if err != nil {
		return fmt.Errorf("cannot read the plan: %w", err)
	}
	api, err := startAPIServer(ctx)
	if err != nil {
		return fmt.Errorf("cannot start an API server: %w", err)
	}
	defer func() { err = errors.Join(err, api.plane.Stop()) }()

	for index, site := range plan.Sites {
		from, to := max(skipped, index*count/len(plan.Sites)), (index+1)*count/len(plan.Sites)
		if from >= to {
			continue
		}
		asker := asker{plan, api, site, start(ctx, api, site)}
		if err := asker.print(ctx, seed, from, to); err != nil {
			return err
		}
	}
	return nil
}

type asker struct {
	plan       *plan
	api        *APIServer
	site       Site
	controller Controller
}

func (a asker) print(ctx context.Context, seed uint64, from, to int) error {
	defer a.controller.Stop()
	for number := from; number < to; number++ {
		made, err := a.askUntilAnswered(ctx, rand.New(rand.NewPCG(seed, uint64(number))), number%3 == 2)
		if err != nil {
			return err
		}
		if err := json.NewEncoder(os.Stdout).Encode(made); err != nil {
			return err
		}
	}
	return nil
}

var errVoid = errors.New("the first object does not work, or the update changes nothing")

func (a asker) askUntilAnswered(ctx context.Context, dice *rand.Rand, isUpdate bool) (made answer, err error) {
	for range 200 {
		made, err = a.ask(ctx, dice, isUpdate)
		if !apierrors.IsInvalid(err) && !errors.Is(err, errVoid) {
			break
		}
	}
	return made, err
}

func (a asker) ask(ctx context.Context, dice *rand.Rand, isUpdate bool) (answer, error) {
	began, object := a.controller.Reset(ctx), a.plan.drawCreation(dice)
	if err := a.api.Create(ctx, object); err != nil {
		return answer{}, err
	}
	defer func() { Must(a.api.Delete(context.WithoutCancel(ctx), object)) }()
	created := a.controller.Reconcile(ctx, object.DeepCopy())
	if !isUpdate {
		return newAnswer(a.site, nil, object, began, created), nil
	}
	if created.Failure != nil || reflect.DeepEqual(created.running(), began) {
		return answer{}, errVoid
	}
	edited := a.plan.drawUpdate(dice, created.Stored)
	if err := a.api.update(ctx, edited); err != nil {
		return answer{}, err
	}
	if reflect.DeepEqual(brief(edited), brief(created.Stored)) {
		return answer{}, errVoid
	}
	return newAnswer(a.site, created.Stored, edited, created.running(), a.controller.Reconcile(ctx, edited.DeepCopy())), nil
}
