// Asks the AWS cloud provider what it builds for Services.
package main

import (
	"context"
	"errors"
	"slices"

	"controllers/shared/account"
	"controllers/shared/survey"

	corev1 "k8s.io/api/core/v1"
	cloudprovider "k8s.io/cloud-provider"
	provider "k8s.io/cloud-provider-aws/pkg/providers/v1"
	"k8s.io/cloud-provider-aws/pkg/providers/v1/config"
	"k8s.io/cloud-provider/service/helpers"
)

func main() {
	survey.Main(start)
}

type controller struct {
	account *account.Account
	cloud   *provider.Cloud
}

// The provider has a file of settings in place of flags. A site's flags are those settings as KEY=VALUE.
func start(_ context.Context, _ *survey.APIServer, site survey.Site) survey.Controller {
	var settings config.CloudConfig
	// With these four, the provider asks no metadata address where it runs.
	settings.Global.Region, settings.Global.VPC = account.Region, account.VPC
	settings.Global.SubnetID, settings.Global.KubernetesClusterID = "subnet-2", account.Cluster
	if slices.Contains(site.Flags, "NLBSecurityGroupMode=Managed") {
		settings.Global.NLBSecurityGroupMode = config.NLBSecurityGroupModeManaged
	}
	c := &controller{account: new(account.Account)}
	var err error
	c.cloud, err = provider.NewAWSCloud(settings, clients{c.account})
	survey.Must(err)
	return c
}

func (c *controller) Stop() {}

func (c *controller) Reset(context.Context) survey.Running {
	c.account.Reset()
	return c.account.Running()
}

func (c *controller) Reconcile(ctx context.Context, stored *survey.Object) survey.Outcome {
	service := survey.As[corev1.Service](stored)
	failure := c.sync(ctx, service)
	if failure != nil {
		failure = c.sync(ctx, service)
	}
	return survey.Outcome{Stored: survey.As[survey.Object](service), Moments: c.account.TakeMoments(), Failure: failure}
}

// sync does the part of the service controller in k8s.io/cloud-provider, which exports no way to sync one Service.
func (c *controller) sync(ctx context.Context, service *corev1.Service) error {
	if service.Spec.Type != corev1.ServiceTypeLoadBalancer || service.Spec.LoadBalancerClass != nil {
		return c.cleanUp(ctx, service)
	}
	service.Finalizers = []string{helpers.LoadBalancerCleanupFinalizer}
	node := &corev1.Node{Spec: corev1.NodeSpec{ProviderID: "aws:///" + account.Region + "a/" + account.Instance}}
	node.Labels = map[string]string{"pool": "web"}
	status, err := c.cloud.EnsureLoadBalancer(ctx, account.Cluster, service, []*corev1.Node{node})
	if errors.Is(err, cloudprovider.ImplementedElsewhere) {
		return nil
	}
	if err == nil {
		service.Status.LoadBalancer = *status
	}
	return err
}

func (c *controller) cleanUp(ctx context.Context, service *corev1.Service) error {
	if !helpers.HasLBFinalizer(service) {
		return nil
	}
	_, exists, err := c.cloud.GetLoadBalancer(ctx, account.Cluster, service)
	if err == nil && exists {
		err = c.cloud.EnsureLoadBalancerDeleted(ctx, account.Cluster, service)
	}
	if err == nil {
		service.Finalizers, service.Status = nil, corev1.ServiceStatus{}
	}
	return err
}
