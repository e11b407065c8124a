package account

import (
	"net/netip"
	"slices"

	"controllers/shared/survey"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// Authors may name these. No object shows their rules, so each admits a list of its own name.
var authorsGroups = []string{"sg-a", "sg-b"}

func firstGroups() map[string]*types.SecurityGroup {
	groups := map[string]*types.SecurityGroup{}
	for _, id := range append([]string{nodeGroup, BackendGroup}, authorsGroups...) {
		groups[id] = &types.SecurityGroup{GroupId: &id, GroupName: &id, VpcId: aws.String(VPC)}
	}
	for _, id := range authorsGroups {
		groups[id].IpPermissions = []types.IpPermission{Unseen(id)}
	}
	groups[nodeGroup].Tags = []types.Tag{clusterTag}
	return groups
}

// Unseen stands for rules that somebody else keeps.
func Unseen(name string) types.IpPermission {
	return types.IpPermission{IpProtocol: aws.String("-1"), PrefixListIds: []types.PrefixListId{{PrefixListId: &name}}}
}

// SetNodeRules replaces the rules of the nodes' security group, unless EC2 would refuse one.
func (a *Account) SetNodeRules(permissions []types.IpPermission) error {
	rules, err := split(permissions)
	if err == nil {
		a.groups[nodeGroup].IpPermissions = rules
	}
	return err
}

func (a *Account) answerEC2(input any) (any, error) {
	switch input := input.(type) {
	case *ec2.DescribeSubnetsInput:
		return describeSubnets(input), nil
	case *ec2.DescribeAvailabilityZonesInput:
		return describeZones(input), nil
	case *ec2.DescribeRouteTablesInput:
		return describeRouteTables(), nil
	case *ec2.DescribeVpcsInput:
		return describeVPCs(), nil
	case *ec2.DescribeInstancesInput:
		return describeInstances(), nil

	case *ec2.DescribeSecurityGroupsInput:
		return &ec2.DescribeSecurityGroupsOutput{SecurityGroups: where(a.groups, func(id string, group *types.SecurityGroup) bool {
			var sources []string
			for _, rule := range group.IpPermissions {
				sources = append(sources, source(rule))
			}
			fields := map[string][]string{"group-id": {id}, "group-name": {*group.GroupName}, "ip-permission.group-id": sources}
			return isAsked(input.GroupIds, id) && passes(input.Filters, fields, group.Tags)
		})}, nil
	case *ec2.CreateSecurityGroupInput:
		group := survey.As[types.SecurityGroup](input)
		group.GroupId = a.newID("sg-")
		for _, tags := range input.TagSpecifications {
			group.Tags = append(group.Tags, tags.Tags...)
		}
		a.groups[*group.GroupId] = group
		return &ec2.CreateSecurityGroupOutput{GroupId: group.GroupId}, nil
	case *ec2.DeleteSecurityGroupInput:
		if !slices.Contains(authorsGroups, *input.GroupId) {
			delete(a.groups, *input.GroupId)
		}
		return &ec2.DeleteSecurityGroupOutput{}, nil
	case *ec2.AuthorizeSecurityGroupIngressInput:
		rules, err := split(input.IpPermissions)
		group := a.groups[*input.GroupId]
		group.IpPermissions = append(group.IpPermissions, rules...)
		return &ec2.AuthorizeSecurityGroupIngressOutput{}, err
	case *ec2.RevokeSecurityGroupIngressInput:
		rules, err := split(input.IpPermissions)
		group := a.groups[*input.GroupId]
		group.IpPermissions = slices.DeleteFunc(group.IpPermissions, func(old types.IpPermission) bool {
			return slices.ContainsFunc(rules, func(rule types.IpPermission) bool { return isSameRule(rule, old) })
		})
		return &ec2.RevokeSecurityGroupIngressOutput{}, err

	// The tags by which a controller finds a group are given when it is created.
	case *ec2.CreateTagsInput:
		return &ec2.CreateTagsOutput{}, nil
	case *ec2.DeleteTagsInput:
		return &ec2.DeleteTagsOutput{}, nil
	}
	panic(unknownCall(input))
}

// split gives each source a rule of its own. EC2 refuses the whole call if a range is not a CIDR of its field's family.
func split(permissions []types.IpPermission) ([]types.IpPermission, error) {
	var rules []types.IpPermission
	for _, all := range permissions {
		add := func(rule types.IpPermission) {
			rule.IpProtocol, rule.FromPort, rule.ToPort = all.IpProtocol, all.FromPort, all.ToPort
			rules = append(rules, rule)
		}
		for one := range slices.Chunk(all.IpRanges, 1) {
			add(types.IpPermission{IpRanges: one})
		}
		for one := range slices.Chunk(all.Ipv6Ranges, 1) {
			add(types.IpPermission{Ipv6Ranges: one})
		}
		for one := range slices.Chunk(all.PrefixListIds, 1) {
			add(types.IpPermission{PrefixListIds: one})
		}
		for one := range slices.Chunk(all.UserIdGroupPairs, 1) {
			add(types.IpPermission{UserIdGroupPairs: one})
		}
	}
	for _, rule := range rules {
		cidr, err := netip.ParsePrefix(source(rule))
		if isIPv4 := rule.IpRanges != nil; (isIPv4 || rule.Ipv6Ranges != nil) && (err != nil || cidr.Addr().Is4() != isIPv4) {
			return nil, refusal("InvalidParameterValue", "the CIDR block "+source(rule)+" is malformed")
		}
	}
	return rules, nil
}

// source names whom a rule admits.
func source(rule types.IpPermission) string {
	switch {
	case rule.IpRanges != nil:
		return *rule.IpRanges[0].CidrIp
	case rule.Ipv6Ranges != nil:
		return *rule.Ipv6Ranges[0].CidrIpv6
	case rule.PrefixListIds != nil:
		return *rule.PrefixListIds[0].PrefixListId
	}
	return *rule.UserIdGroupPairs[0].GroupId
}

func isSameRule(one, other types.IpPermission) bool {
	return source(one) == source(other) && *one.IpProtocol == *other.IpProtocol &&
		aws.ToInt32(one.FromPort) == aws.ToInt32(other.FromPort) && aws.ToInt32(one.ToPort) == aws.ToInt32(other.ToPort)
}

// admitted lists whom these groups let call a port.
func (a *Account) admitted(groups []string, protocol string, port int32) []string {
	sources := []string{}
	for _, group := range groups {
		if a.groups[group] == nil {
			continue
		}
		for _, rule := range a.groups[group].IpPermissions {
			if *rule.IpProtocol == "-1" || (*rule.IpProtocol == protocol && *rule.FromPort <= port && port <= *rule.ToPort) {
				sources = append(sources, source(rule))
			}
		}
	}
	return sources
}
