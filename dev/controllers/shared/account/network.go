package account

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// Where a load balancer calls its targets from, in whichever subnet it is.
var ownAddresses = map[string][]netip.Addr{
	ipv4: {netip.MustParseAddr("10.0.0.9"), netip.MustParseAddr("10.0.2.9")},
	ipv6: {netip.MustParseAddr("2600:1f00::9"), netip.MustParseAddr("2600:1f00:0:2::9")},
}

var zones = []string{Region + "a", Region + "b"}

// The cloud provider sees only the instances and groups that have this tag.
var clusterTag = tag("kubernetes.io/cluster/"+Cluster, "owned")

func tag(key, value string) types.Tag {
	return types.Tag{Key: &key, Value: &value}
}

// Each zone has a public and a private subnet: subnet-0 and subnet-1 are the public ones.
func subnets() []types.Subnet {
	var all []types.Subnet
	for number, role := range []string{"elb", "elb", "internal-elb", "internal-elb"} {
		all = append(all, types.Subnet{
			SubnetId:                aws.String(fmt.Sprintf("subnet-%d", number)),
			VpcId:                   aws.String(VPC),
			AvailabilityZone:        &zones[number%2],
			AvailabilityZoneId:      &zones[number%2],
			AvailableIpAddressCount: aws.Int32(200),
			CidrBlock:               aws.String(fmt.Sprintf("10.0.%d.0/24", number)),
			Ipv6CidrBlockAssociationSet: []types.SubnetIpv6CidrBlockAssociation{{
				Ipv6CidrBlock:      aws.String(fmt.Sprintf("2600:1f00:0:%d::/64", number)),
				Ipv6CidrBlockState: &types.SubnetCidrBlockState{State: types.SubnetCidrBlockStateCodeAssociated},
			}},
			Tags: []types.Tag{tag("kubernetes.io/role/"+role, "1")},
		})
	}
	return all
}

func describeSubnets(input *ec2.DescribeSubnetsInput) *ec2.DescribeSubnetsOutput {
	return &ec2.DescribeSubnetsOutput{Subnets: slices.DeleteFunc(subnets(), func(subnet types.Subnet) bool {
		fields := map[string][]string{"subnet-id": {*subnet.SubnetId}}
		return !isAsked(input.SubnetIds, *subnet.SubnetId) || !passes(input.Filters, fields, subnet.Tags)
	})}
}

func describeZones(input *ec2.DescribeAvailabilityZonesInput) *ec2.DescribeAvailabilityZonesOutput {
	output := new(ec2.DescribeAvailabilityZonesOutput)
	for _, zone := range zones {
		if !isAsked(input.ZoneIds, zone) {
			continue
		}
		output.AvailabilityZones = append(output.AvailabilityZones,
			types.AvailabilityZone{ZoneName: &zone, ZoneId: &zone, ZoneType: aws.String("availability-zone")})
	}
	return output
}

func describeRouteTables() *ec2.DescribeRouteTablesOutput {
	return &ec2.DescribeRouteTablesOutput{RouteTables: []types.RouteTable{
		{Associations: []types.RouteTableAssociation{{Main: aws.Bool(true)}}},
		{
			Associations: []types.RouteTableAssociation{{SubnetId: aws.String("subnet-0")}, {SubnetId: aws.String("subnet-1")}},
			Routes:       []types.Route{{GatewayId: aws.String("igw-1"), DestinationCidrBlock: aws.String("0.0.0.0/0")}},
		},
	}}
}

func describeVPCs() *ec2.DescribeVpcsOutput {
	associated := &types.VpcCidrBlockState{State: types.VpcCidrBlockStateCodeAssociated}
	return &ec2.DescribeVpcsOutput{Vpcs: []types.Vpc{{
		VpcId:                       aws.String(VPC),
		CidrBlockAssociationSet:     []types.VpcCidrBlockAssociation{{CidrBlock: aws.String("10.0.0.0/16"), CidrBlockState: associated}},
		Ipv6CidrBlockAssociationSet: []types.VpcIpv6CidrBlockAssociation{{Ipv6CidrBlock: aws.String("2600:1f00::/56"), Ipv6CidrBlockState: associated}},
	}}}
}

func describeInstances() *ec2.DescribeInstancesOutput {
	return &ec2.DescribeInstancesOutput{Reservations: []types.Reservation{{Instances: []types.Instance{{
		InstanceId:     aws.String(Instance),
		State:          &types.InstanceState{Name: types.InstanceStateNameRunning},
		Tags:           []types.Tag{clusterTag},
		SecurityGroups: []types.GroupIdentifier{{GroupId: aws.String(nodeGroup)}},
	}}}}}
}

// passes applies EC2's filters to a resource of the VPC that has these fields and tags.
func passes(filters []types.Filter, fields map[string][]string, tags []types.Tag) bool {
	fields["vpc-id"], fields["tag-key"] = []string{VPC}, nil
	for _, tag := range tags {
		fields["tag:"+*tag.Key] = []string{aws.ToString(tag.Value)}
		fields["tag-key"] = append(fields["tag-key"], *tag.Key)
	}
	for _, filter := range filters {
		values, isKnown := fields[*filter.Name]
		if !isKnown && !strings.HasPrefix(*filter.Name, "tag:") {
			panic("the account has no filter " + *filter.Name)
		}
		if !slices.ContainsFunc(values, func(value string) bool { return slices.Contains(filter.Values, value) }) {
			return false
		}
	}
	return true
}
