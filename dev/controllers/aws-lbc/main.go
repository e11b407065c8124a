// Asks the AWS Load Balancer Controller's reconcilers what they build for Services and Ingresses.
package main

import (
	"cmp"
	"context"
	"slices"

	"controllers/shared/account"
	"controllers/shared/survey"

	"github.com/go-logr/logr"
	"github.com/spf13/pflag"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	kubernetes "k8s.io/client-go/kubernetes/scheme"
	clienttesting "k8s.io/client-go/testing"
	"k8s.io/client-go/tools/record"
	elbv2api "sigs.k8s.io/aws-load-balancer-controller/v3/apis/elbv2/v1beta1"
	ingresscontroller "sigs.k8s.io/aws-load-balancer-controller/v3/controllers/ingress"
	servicecontroller "sigs.k8s.io/aws-load-balancer-controller/v3/controllers/service"
	"sigs.k8s.io/aws-load-balancer-controller/v3/pkg/annotations"
	"sigs.k8s.io/aws-load-balancer-controller/v3/pkg/aws/throttle"
	"sigs.k8s.io/aws-load-balancer-controller/v3/pkg/config"
	"sigs.k8s.io/aws-load-balancer-controller/v3/pkg/deploy/elbv2"
	"sigs.k8s.io/aws-load-balancer-controller/v3/pkg/ingress"
	"sigs.k8s.io/aws-load-balancer-controller/v3/pkg/k8s"
	awsmetrics "sigs.k8s.io/aws-load-balancer-controller/v3/pkg/metrics/aws"
	lbcmetrics "sigs.k8s.io/aws-load-balancer-controller/v3/pkg/metrics/lbc"
	metricsutil "sigs.k8s.io/aws-load-balancer-controller/v3/pkg/metrics/util"
	"sigs.k8s.io/aws-load-balancer-controller/v3/pkg/networking"
	"sigs.k8s.io/aws-load-balancer-controller/v3/pkg/shared_utils"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

func main() {
	survey.Main(start)
}

// The reconcilers keep their objects in a store in memory, which starts anew for each drawn object.
type controller struct {
	site      survey.Site
	config    config.ControllerConfig
	scheme    *runtime.Scheme
	account   *account.Account
	tracker   clienttesting.ObjectTracker
	store     client.Client
	services  reconcile.Reconciler
	ingresses reconcile.Reconciler
	groups    ingress.GroupLoader
}

func start(_ context.Context, _ *survey.APIServer, site survey.Site) survey.Controller {
	c := &controller{site: site, scheme: runtime.NewScheme(), account: new(account.Account)}
	survey.Must(kubernetes.AddToScheme(c.scheme))
	survey.Must(elbv2api.AddToScheme(c.scheme))

	c.config.FeatureGates = config.NewFeatureGates()
	c.config.AWSConfig.ThrottleConfig = throttle.NewDefaultServiceOperationsThrottleConfig()
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	c.config.BindFlags(flags)
	survey.Must(flags.Parse(slices.Concat(site.Flags,
		[]string{"--cluster-name=" + account.Cluster, "--enable-shield=false", "--enable-waf=false", "--enable-wafv2=false"})))
	survey.Must(c.config.Validate())
	return c
}

func (c *controller) Stop() {}

func (c *controller) Reset(ctx context.Context) survey.Running {
	c.account.Reset()
	c.tracker = clienttesting.NewObjectTracker(c.scheme, serializer.NewCodecFactory(c.scheme).UniversalDecoder())
	c.store = fake.NewClientBuilder().WithScheme(c.scheme).WithObjectTracker(c.tracker).Build()
	c.makeReconcilers()
	for _, object := range c.site.Objects {
		survey.Must(c.store.Create(ctx, object.DeepCopy()))
		if object.GetKind() == "Ingress" {
			survey.Must(c.reconcileOnce(ctx, &object))
		}
	}
	c.account.TakeMoments()
	return c.account.Running()
}

// makeReconcilers puts them together as the controller's main function does.
func (c *controller) makeReconcilers() {
	cloud, log, events, gates := newCloud(c.account), logr.Discard(), new(record.FakeRecorder), c.config.FeatureGates
	counters := metricsutil.NewReconcileCounters()
	metrics, targetMetrics := noMetrics{lbcmetrics.NewCollector(nil, nil, counters, log)}, awsmetrics.NewTargetGroupCollector(nil)
	finalizers := k8s.NewDefaultFinalizerManager(c.store, log)
	groups := networking.NewDefaultSecurityGroupManager(cloud.ec2, log)
	groupReconciler := networking.NewDefaultSecurityGroupReconciler(groups, log)
	groupResolver := networking.NewDefaultSecurityGroupResolver(cloud.ec2, account.VPC)
	backendGroup := networking.NewBackendSGProvider(account.Cluster, account.BackendGroup, account.VPC, cloud.ec2, c.store, nil, false, log)
	subnets := networking.NewDefaultSubnetsResolver(networking.NewDefaultAZInfoProvider(cloud.ec2, log), cloud.ec2, account.VPC, account.Cluster,
		gates.Enabled(config.SubnetsClusterTagCheck), gates.Enabled(config.ALBSingleSubnet), gates.Enabled(config.SubnetDiscoveryByReachability), log)
	tags := elbv2.NewDefaultTaggingManager(cloud.elb, account.VPC, gates, nil, log)

	c.services = servicecontroller.NewServiceReconciler(cloud, c.store, events, finalizers, nil, groups, groupReconciler, subnets,
		networking.NewDefaultVPCInfoProvider(cloud.ec2, log), tags, c.config, backendGroup, groupResolver, log, metrics, counters, targetMetrics)
	c.ingresses = ingresscontroller.NewGroupReconciler(cloud, c.store, events, finalizers, groups, nil, groupReconciler, subnets,
		tags, c.config, backendGroup, groupResolver, k8s.NewSecretsManager(nil, nil, log, "", ""), log, metrics, counters, targetMetrics,
		shared_utils.NewTargetGroupNameToArnMapper(cloud.elb))
	class := c.config.IngressConfig.IngressClass
	c.groups = ingress.NewDefaultGroupLoader(c.store, events, annotations.NewSuffixAnnotationParser(annotations.AnnotationPrefixIngress),
		ingress.NewDefaultClassLoader(c.store, true), ingress.NewDefaultClassAnnotationMatcher(class), class == "")
}

// The reconcilers run each of their steps through this method.
type noMetrics struct{ lbcmetrics.MetricCollector }

func (noMetrics) ObserveControllerReconcileLatency(_, _ string, step func()) {
	step()
}

func (c *controller) Reconcile(ctx context.Context, stored *survey.Object) survey.Outcome {
	c.put(stored)
	failure := c.reconcileOnce(ctx, stored)
	if failure != nil {
		failure = c.reconcileOnce(ctx, stored)
	}
	var bindings elbv2api.TargetGroupBindingList
	survey.Must(c.store.List(ctx, &bindings))
	failure = cmp.Or(failure, c.account.SetNodeRules(nodeRules(bindings.Items)))
	survey.Must(c.store.Get(ctx, client.ObjectKeyFromObject(stored), stored))
	return survey.Outcome{Stored: stored, Moments: c.account.TakeMoments(), Failure: failure}
}

// put stores the object whole, with its finalizers and status.
func (c *controller) put(object *survey.Object) {
	kind := object.GroupVersionKind()
	typed, err := c.scheme.New(kind)
	survey.Must(err)
	survey.Must(runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, typed))
	resource := kind.GroupVersion().WithResource(map[string]string{"Service": "services", "Ingress": "ingresses"}[kind.Kind])
	if c.tracker.Update(resource, typed, object.GetNamespace()) != nil {
		survey.Must(c.tracker.Create(resource, typed, object.GetNamespace()))
	}
}

// An Ingress is reconciled in the groups that it has left, and in its own. One that is invalid has none of its own.
func (c *controller) reconcileOnce(ctx context.Context, object *survey.Object) error {
	key := client.ObjectKeyFromObject(object)
	if object.GetKind() == "Service" {
		return call(ctx, c.services, reconcile.Request{NamespacedName: key})
	}
	var stored networkingv1.Ingress
	survey.Must(c.store.Get(ctx, key, &stored))
	groups := c.groups.LoadGroupIDsPendingFinalization(ctx, &stored)
	own, failure := c.groups.LoadGroupIDIfAny(ctx, &stored)
	if own != nil && !slices.Contains(groups, *own) {
		groups = append(groups, *own)
	}
	for _, group := range groups {
		failure = cmp.Or(failure, call(ctx, c.ingresses, ingress.EncodeGroupIDToReconcileRequest(group)))
	}
	return failure
}
