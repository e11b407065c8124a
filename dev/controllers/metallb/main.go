// Asks MetalLB's controller which addresses it gives to Services.
package main

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"controllers/shared/survey"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

const (
	namespace = "metallb-system"
	podName   = "controller"
)

func main() {
	survey.Main(start)
}

type controller struct {
	api     *survey.APIServer
	process *process
	objects []client.Object
	// The controller takes Services one at a time and in order, so an edit of this one shows when it is done with the others.
	marker *corev1.Service
	turns  int
}

func start(ctx context.Context, api *survey.APIServer, site survey.Site) survey.Controller {
	_, err := envtest.InstallCRDs(api.Config, envtest.CRDInstallOptions{Paths: []string{crdDirectory()}, ErrorIfPathMissing: true, MaxTime: time.Minute})
	survey.Must(err)
	survey.Must(client.IgnoreAlreadyExists(api.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})))

	markersPool := survey.As[survey.Object](map[string]any{
		"apiVersion": "metallb.io/v1beta1", "kind": "IPAddressPool", "metadata": map[string]any{"name": "marker"},
		"spec": map[string]any{"addresses": []string{"10.255.0.0/31"}, "serviceAllocation": map[string]any{"namespaces": []string{namespace}}},
	})
	c := &controller{api: api, marker: &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Name: "marker"},
		Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer, Ports: []corev1.ServicePort{{Port: 80}}},
	}}
	// The controller does not start unless it finds its own Pod.
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: podName},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: podName, Image: podName}}},
	}
	c.objects = []client.Object{pod, markersPool, c.marker}
	for _, object := range site.Objects {
		c.objects = append(c.objects, object.DeepCopy())
	}
	for _, object := range c.objects {
		object.SetNamespace(namespace)
		survey.Must(api.Create(ctx, object))
	}
	c.process = startProcess(api.Kubeconfig)
	c.awaitTurn(ctx)
	return c
}

func (c *controller) Stop() {
	c.process.stop()
	for _, object := range c.objects {
		survey.Must(c.api.Delete(context.Background(), object))
	}
}

// Reset waits for the controller to see that the last Service is gone, since the next has the same name.
func (c *controller) Reset(ctx context.Context) survey.Running {
	c.awaitTurn(ctx)
	return survey.Running{}
}

func (c *controller) Reconcile(ctx context.Context, stored *survey.Object) survey.Outcome {
	// Until the controller acts, the old address has the new ports and ranges.
	moments := []survey.Running{running(survey.As[corev1.Service](stored))}
	// The controller's own write makes it reconcile again. One quiet turn is too few, since a pass over all Services may take the marker first.
	for quietTurns := 0; quietTurns < 2; {
		seen := stored.GetResourceVersion()
		c.awaitTurn(ctx)
		survey.Must(c.api.Get(ctx, client.ObjectKeyFromObject(stored), stored))
		quietTurns++
		if stored.GetResourceVersion() != seen {
			quietTurns = 0
		}
	}
	return survey.Outcome{Stored: stored, Moments: append(moments, running(survey.As[corev1.Service](stored)))}
}

func (c *controller) awaitTurn(ctx context.Context) {
	c.turns++
	address := fmt.Sprintf("10.255.0.%d", c.turns%2)
	patch := fmt.Appendf(nil, `{"spec": {"loadBalancerIP": %q}}`, address)
	survey.Must(c.api.Patch(ctx, c.marker, client.RawPatch(types.MergePatchType, patch)))
	survey.Must(wait.PollUntilContextTimeout(ctx, 10*time.Millisecond, 5*time.Minute, false, func(ctx context.Context) (bool, error) {
		var marker corev1.Service
		err := errors.Join(c.process.checkRunning(), c.api.Get(ctx, client.ObjectKeyFromObject(c.marker), &marker))
		return slices.ContainsFunc(marker.Status.LoadBalancer.Ingress, func(it corev1.LoadBalancerIngress) bool { return it.IP == address }), err
	}))
}

// running does the part of kube-proxy, which applies the ranges of each IP family apart, and admits anyone where there are none.
func running(service *corev1.Service) survey.Running {
	balancers := survey.Running{}
	for _, ingress := range service.Status.LoadBalancer.Ingress {
		address := netip.MustParseAddr(ingress.IP)
		family, callers := "IPv4", []string{"0.0.0.0/0"}
		if address.Is6() {
			family, callers = "IPv6", []string{"::/0"}
		}
		var ranges []string
		for _, text := range service.Spec.LoadBalancerSourceRanges {
			if cidr := netip.MustParsePrefix(strings.TrimSpace(text)); cidr.Addr().Is6() == address.Is6() {
				ranges = append(ranges, cidr.String())
			}
		}
		if ranges != nil {
			callers = ranges
		}
		balancer := survey.Balancer{Ports: map[string][]string{}}
		if !address.IsPrivate() {
			balancer.Public = []string{family}
		}
		for _, port := range service.Spec.Ports {
			balancer.Ports[fmt.Sprintf("%d/%s", port.Port, port.Protocol)] = callers
		}
		balancers[ingress.IP] = balancer
	}
	return balancers
}
