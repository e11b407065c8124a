package account

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"controllers/shared/survey"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

const (
	internetFacing   = "internet-facing"
	preservesCallers = "preserve_client_ip.enabled"
)

// The ARN of a listener or a rule starts with its parent's.
func isChild(arn, parent string) bool {
	return strings.HasPrefix(arn, parent+"/")
}

// answerELB is the API of NLBs and ALBs.
func (a *Account) answerELB(input any) (any, error) {
	switch input := input.(type) {
	case *elb.DescribeLoadBalancersInput:
		found := where(a.loadBalancers, func(arn string, it *types.LoadBalancer) bool {
			return isAsked(input.LoadBalancerArns, arn) && isAsked(input.Names, *it.LoadBalancerName)
		})
		if found == nil && input.Names != nil {
			return nil, new(types.LoadBalancerNotFoundException)
		}
		return &elb.DescribeLoadBalancersOutput{LoadBalancers: found}, nil
	case *elb.CreateLoadBalancerInput:
		return a.createLoadBalancer(input), nil
	case *elb.DeleteLoadBalancerInput:
		if a.attributes[*input.LoadBalancerArn]["deletion_protection.enabled"] == "true" {
			return nil, refusal("OperationNotPermitted", "deletion protection is enabled")
		}
		delete(a.loadBalancers, *input.LoadBalancerArn)
		return &elb.DeleteLoadBalancerOutput{}, nil
	case *elb.SetSecurityGroupsInput:
		balancer := a.loadBalancers[*input.LoadBalancerArn]
		if (len(balancer.SecurityGroups) == 0) != (len(input.SecurityGroups) == 0) {
			return nil, refusal("InvalidConfigurationRequest", "a load balancer cannot gain its first security group, or lose its last")
		}
		balancer.SecurityGroups = slices.Clone(input.SecurityGroups)
		return &elb.SetSecurityGroupsOutput{}, nil
	case *elb.SetIpAddressTypeInput:
		a.loadBalancers[*input.LoadBalancerArn].IpAddressType = input.IpAddressType
		return &elb.SetIpAddressTypeOutput{}, nil
	case *elb.SetSubnetsInput:
		a.loadBalancers[*input.LoadBalancerArn].AvailabilityZones = *survey.As[[]types.AvailabilityZone](input.SubnetMappings)
		return &elb.SetSubnetsOutput{}, nil

	case *elb.DescribeListenersInput:
		return &elb.DescribeListenersOutput{Listeners: a.listenersOf(*input.LoadBalancerArn)}, nil
	case *elb.CreateListenerInput:
		made := survey.As[types.Listener](input)
		made.ListenerArn = a.create(*input.LoadBalancerArn+"/", input.Tags)
		a.listeners[*made.ListenerArn] = made
		return &elb.CreateListenerOutput{Listeners: []types.Listener{*made}}, nil
	case *elb.ModifyListenerInput:
		modify(a.listeners, *input.ListenerArn, input)
		return &elb.ModifyListenerOutput{}, nil
	case *elb.DeleteListenerInput:
		delete(a.listeners, *input.ListenerArn)
		return &elb.DeleteListenerOutput{}, nil

	case *elb.DescribeRulesInput:
		return &elb.DescribeRulesOutput{Rules: a.rulesOf(*input.ListenerArn)}, nil
	case *elb.CreateRuleInput:
		made := types.Rule{Actions: input.Actions, Conditions: input.Conditions, Transforms: input.Transforms}
		made.RuleArn, made.Priority = a.create(*input.ListenerArn+"/", input.Tags), aws.String(fmt.Sprint(*input.Priority))
		a.rules[*made.RuleArn] = &made
		return &elb.CreateRuleOutput{Rules: []types.Rule{made}}, nil
	case *elb.ModifyRuleInput:
		modify(a.rules, *input.RuleArn, input)
		return &elb.ModifyRuleOutput{}, nil
	case *elb.SetRulePrioritiesInput:
		for _, pair := range input.RulePriorities {
			a.rules[*pair.RuleArn].Priority = aws.String(fmt.Sprint(*pair.Priority))
		}
		return &elb.SetRulePrioritiesOutput{}, nil
	case *elb.DeleteRuleInput:
		delete(a.rules, *input.RuleArn)
		return &elb.DeleteRuleOutput{}, nil

	case *elb.DescribeTargetGroupsInput:
		return &elb.DescribeTargetGroupsOutput{TargetGroups: where(a.targetGroups, func(arn string, _ *types.TargetGroup) bool {
			return isAsked(input.TargetGroupArns, arn) && (input.LoadBalancerArn == nil || a.forwardsTo(*input.LoadBalancerArn, arn))
		})}, nil
	case *elb.CreateTargetGroupInput:
		return a.createTargetGroup(input), nil
	case *elb.ModifyTargetGroupInput:
		modify(a.targetGroups, *input.TargetGroupArn, input)
		return &elb.ModifyTargetGroupOutput{}, nil
	case *elb.DeleteTargetGroupInput:
		delete(a.targetGroups, *input.TargetGroupArn)
		return &elb.DeleteTargetGroupOutput{}, nil
	case *elb.DescribeTargetHealthInput:
		output := new(elb.DescribeTargetHealthOutput)
		for _, target := range a.targets[*input.TargetGroupArn] {
			health := &types.TargetHealth{State: types.TargetHealthStateEnumHealthy}
			output.TargetHealthDescriptions = append(output.TargetHealthDescriptions, types.TargetHealthDescription{Target: &target, TargetHealth: health})
		}
		return output, nil
	case *elb.RegisterTargetsInput:
		a.targets[*input.TargetGroupArn] = input.Targets
		return &elb.RegisterTargetsOutput{}, nil
	case *elb.DeregisterTargetsInput:
		delete(a.targets, *input.TargetGroupArn)
		return &elb.DeregisterTargetsOutput{}, nil

	case *elb.DescribeLoadBalancerAttributesInput:
		return &elb.DescribeLoadBalancerAttributesOutput{Attributes: listed[types.LoadBalancerAttribute](a.attributes[*input.LoadBalancerArn])}, nil
	case *elb.ModifyLoadBalancerAttributesInput:
		setPairs(a.attributes[*input.LoadBalancerArn], input.Attributes)
		return &elb.ModifyLoadBalancerAttributesOutput{}, nil
	case *elb.DescribeTargetGroupAttributesInput:
		return &elb.DescribeTargetGroupAttributesOutput{Attributes: listed[types.TargetGroupAttribute](a.attributes[*input.TargetGroupArn])}, nil
	case *elb.ModifyTargetGroupAttributesInput:
		setPairs(a.attributes[*input.TargetGroupArn], input.Attributes)
		return &elb.ModifyTargetGroupAttributesOutput{}, nil
	case *elb.DescribeTagsInput:
		output := new(elb.DescribeTagsOutput)
		for _, arn := range input.ResourceArns {
			output.TagDescriptions = append(output.TagDescriptions, types.TagDescription{ResourceArn: &arn, Tags: listed[types.Tag](a.tags[arn])})
		}
		return output, nil
	case *elb.AddTagsInput:
		for _, arn := range input.ResourceArns {
			setPairs(a.tags[arn], input.Tags)
		}
		return &elb.AddTagsOutput{}, nil

	// The rest does not bear on who can call.
	case *elb.AddListenerCertificatesInput:
		return &elb.AddListenerCertificatesOutput{}, nil
	case *elb.DescribeCapacityReservationInput:
		return &elb.DescribeCapacityReservationOutput{}, nil
	case *elb.DescribeListenerAttributesInput:
		return &elb.DescribeListenerAttributesOutput{}, nil
	case *elb.DescribeListenerCertificatesInput:
		return &elb.DescribeListenerCertificatesOutput{}, nil
	case *elb.ModifyCapacityReservationInput:
		return &elb.ModifyCapacityReservationOutput{}, nil
	case *elb.ModifyIpPoolsInput:
		return &elb.ModifyIpPoolsOutput{}, nil
	case *elb.ModifyListenerAttributesInput:
		return &elb.ModifyListenerAttributesOutput{}, nil
	case *elb.RemoveTagsInput:
		return &elb.RemoveTagsOutput{}, nil
	}
	panic(unknownCall(input))
}

func (a *Account) create(prefix string, tags []types.Tag) *string {
	arn := a.newID(prefix)
	a.tags[*arn], a.attributes[*arn] = map[string]string{}, map[string]string{}
	setPairs(a.tags[*arn], tags)
	return arn
}

func (a *Account) createLoadBalancer(input *elb.CreateLoadBalancerInput) *elb.CreateLoadBalancerOutput {
	made := survey.As[types.LoadBalancer](input)
	made.LoadBalancerArn, made.LoadBalancerName, made.VpcId = a.create("arn:loadbalancer/", input.Tags), input.Name, aws.String(VPC)
	made.Scheme, made.IpAddressType = cmp.Or(made.Scheme, internetFacing), cmp.Or(made.IpAddressType, types.IpAddressTypeIpv4)
	made.DNSName = aws.String(fmt.Sprintf("%s.elb.%s.amazonaws.com", made.Type, Region))
	made.State = &types.LoadBalancerState{Code: types.LoadBalancerStateEnumActive}
	made.AvailabilityZones = *survey.As[[]types.AvailabilityZone](input.SubnetMappings)
	a.loadBalancers[*made.LoadBalancerArn] = made
	return &elb.CreateLoadBalancerOutput{LoadBalancers: []types.LoadBalancer{*made}}
}

func (a *Account) createTargetGroup(input *elb.CreateTargetGroupInput) *elb.CreateTargetGroupOutput {
	made := survey.As[types.TargetGroup](input)
	made.TargetGroupArn, made.TargetGroupName = a.create("arn:targetgroup/", input.Tags), input.Name
	a.targetGroups[*made.TargetGroupArn] = made
	a.attributes[*made.TargetGroupArn][preservesCallers] = fmt.Sprint(made.TargetType != types.TargetTypeEnumIp)
	a.attributes[*made.TargetGroupArn]["proxy_protocol_v2.enabled"] = "false"
	return &elb.CreateTargetGroupOutput{TargetGroups: []types.TargetGroup{*made}}
}

func (a *Account) listenersOf(balancer string) []types.Listener {
	return where(a.listeners, func(arn string, _ *types.Listener) bool { return isChild(arn, balancer) })
}

func (a *Account) rulesOf(listener string) []types.Rule {
	return where(a.rules, func(arn string, _ *types.Rule) bool { return isChild(arn, listener) })
}

func (a *Account) forwardsTo(balancer, targetGroup string) bool {
	return slices.ContainsFunc(a.listenersOf(balancer), func(listener types.Listener) bool {
		return slices.Contains(targetGroupsOf(listener.DefaultActions), targetGroup)
	})
}

// modify replaces each field that the call gives.
func modify[T any](resources map[string]*T, arn string, input any) {
	fields := *survey.As[map[string]json.RawMessage](resources[arn])
	for name, value := range *survey.As[map[string]json.RawMessage](input) {
		if text := string(value); text != "null" && text != `""` {
			fields[name] = value
		}
	}
	resources[arn] = survey.As[T](fields)
}

// Tags and attributes are all lists of these.
type pair struct{ Key, Value string }

func setPairs(pairs map[string]string, list any) {
	for _, it := range *survey.As[[]pair](list) {
		pairs[it.Key] = it.Value
	}
}

func listed[T any](pairs map[string]string) []T {
	list := []pair{}
	for _, key := range slices.Sorted(maps.Keys(pairs)) {
		list = append(list, pair{key, pairs[key]})
	}
	return *survey.As[[]T](list)
}
