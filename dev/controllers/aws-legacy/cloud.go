package main

import (
	"context"

	"controllers/shared/account"

	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	provider "k8s.io/cloud-provider-aws/pkg/providers/v1"
	"k8s.io/cloud-provider-aws/pkg/providers/v1/config"
	"k8s.io/cloud-provider-aws/pkg/providers/v1/iface"
)

// clients stands in for the provider's own, which have a client of the metadata address among them.
type clients struct{ account *account.Account }

func (c clients) Compute(context.Context, string, *stscreds.AssumeRoleProvider) (iface.EC2, error) {
	return compute{c.account.EC2()}, nil
}

func (c clients) LoadBalancing(context.Context, string, *stscreds.AssumeRoleProvider) (provider.ELB, error) {
	return c.account.ClassicELB(), nil
}

func (c clients) LoadBalancingV2(context.Context, string, *stscreds.AssumeRoleProvider) (provider.ELBV2, error) {
	return c.account.ELB(), nil
}

func (clients) KeyManagement(context.Context, string, *stscreds.AssumeRoleProvider) (provider.KMS, error) {
	return nil, nil
}

func (clients) Metadata(context.Context) (config.EC2Metadata, error) {
	return nil, nil
}

// compute returns lists where the SDK returns pages. The account refuses none of these calls.
type compute struct{ *ec2.Client }

type option = func(*ec2.Options)

func (c compute) DescribeAvailabilityZones(ctx context.Context, input *ec2.DescribeAvailabilityZonesInput, _ ...option) ([]types.AvailabilityZone, error) {
	page, err := c.Client.DescribeAvailabilityZones(ctx, input)
	return page.AvailabilityZones, err
}

func (c compute) DescribeInstances(ctx context.Context, input *ec2.DescribeInstancesInput, _ ...option) ([]types.Instance, error) {
	page, err := c.Client.DescribeInstances(ctx, input)
	return page.Reservations[0].Instances, err
}

func (c compute) DescribeInstanceTopology(ctx context.Context, input *ec2.DescribeInstanceTopologyInput, _ ...option) ([]types.InstanceTopology, error) {
	page, err := c.Client.DescribeInstanceTopology(ctx, input)
	return page.Instances, err
}

func (c compute) DescribeRouteTables(ctx context.Context, input *ec2.DescribeRouteTablesInput, _ ...option) ([]types.RouteTable, error) {
	page, err := c.Client.DescribeRouteTables(ctx, input)
	return page.RouteTables, err
}

func (c compute) DescribeSecurityGroups(ctx context.Context, input *ec2.DescribeSecurityGroupsInput, _ ...option) ([]types.SecurityGroup, error) {
	page, err := c.Client.DescribeSecurityGroups(ctx, input)
	return page.SecurityGroups, err
}

func (c compute) DescribeSubnets(ctx context.Context, input *ec2.DescribeSubnetsInput, _ ...option) ([]types.Subnet, error) {
	page, err := c.Client.DescribeSubnets(ctx, input)
	return page.Subnets, err
}
