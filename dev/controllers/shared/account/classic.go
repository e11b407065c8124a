package account

import (
	"cmp"
	"slices"

	"controllers/shared/survey"

	"github.com/aws/aws-sdk-go-v2/aws"
	classic "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
)

func (a *Account) answerClassic(input any) (any, error) {
	switch input := input.(type) {
	case *classic.DescribeLoadBalancersInput:
		found := where(a.classics, func(name string, _ *types.LoadBalancerDescription) bool {
			return isAsked(input.LoadBalancerNames, name)
		})
		if found == nil {
			return nil, refusal("LoadBalancerNotFound", "there is none of that name")
		}
		return &classic.DescribeLoadBalancersOutput{LoadBalancerDescriptions: found}, nil
	case *classic.CreateLoadBalancerInput:
		made := survey.As[types.LoadBalancerDescription](input)
		made.Scheme = cmp.Or(made.Scheme, aws.String(internetFacing))
		made.DNSName = aws.String("app." + Region + ".elb.amazonaws.com")
		made.HealthCheck = new(types.HealthCheck)
		addListeners(made, input.Listeners)
		a.classics[*made.LoadBalancerName] = made
		return &classic.CreateLoadBalancerOutput{DNSName: made.DNSName}, nil
	case *classic.DeleteLoadBalancerInput:
		delete(a.classics, *input.LoadBalancerName)
		return &classic.DeleteLoadBalancerOutput{}, nil
	case *classic.ApplySecurityGroupsToLoadBalancerInput:
		a.classics[*input.LoadBalancerName].SecurityGroups = slices.Clone(input.SecurityGroups)
		return &classic.ApplySecurityGroupsToLoadBalancerOutput{}, nil
	case *classic.CreateLoadBalancerListenersInput:
		addListeners(a.classics[*input.LoadBalancerName], input.Listeners)
		return &classic.CreateLoadBalancerListenersOutput{}, nil
	case *classic.DeleteLoadBalancerListenersInput:
		balancer := a.classics[*input.LoadBalancerName]
		balancer.ListenerDescriptions = slices.DeleteFunc(balancer.ListenerDescriptions, func(it types.ListenerDescription) bool {
			return slices.Contains(input.LoadBalancerPorts, it.Listener.LoadBalancerPort)
		})
		return &classic.DeleteLoadBalancerListenersOutput{}, nil

	// The rest does not bear on who can call.
	case *classic.AddTagsInput:
		return &classic.AddTagsOutput{}, nil
	case *classic.AttachLoadBalancerToSubnetsInput:
		return &classic.AttachLoadBalancerToSubnetsOutput{}, nil
	case *classic.ConfigureHealthCheckInput:
		return &classic.ConfigureHealthCheckOutput{}, nil
	case *classic.CreateLoadBalancerPolicyInput:
		return &classic.CreateLoadBalancerPolicyOutput{}, nil
	case *classic.DescribeLoadBalancerAttributesInput:
		return &classic.DescribeLoadBalancerAttributesOutput{}, nil
	case *classic.DescribeLoadBalancerPoliciesInput:
		return &classic.DescribeLoadBalancerPoliciesOutput{}, nil
	case *classic.DetachLoadBalancerFromSubnetsInput:
		return &classic.DetachLoadBalancerFromSubnetsOutput{}, nil
	case *classic.ModifyLoadBalancerAttributesInput:
		return &classic.ModifyLoadBalancerAttributesOutput{}, nil
	case *classic.RegisterInstancesWithLoadBalancerInput:
		return &classic.RegisterInstancesWithLoadBalancerOutput{}, nil
	case *classic.SetLoadBalancerPoliciesForBackendServerInput:
		return &classic.SetLoadBalancerPoliciesForBackendServerOutput{}, nil
	case *classic.SetLoadBalancerPoliciesOfListenerInput:
		return &classic.SetLoadBalancerPoliciesOfListenerOutput{}, nil
	}
	panic(unknownCall(input))
}

func addListeners(balancer *types.LoadBalancerDescription, listeners []types.Listener) {
	for _, listener := range listeners {
		balancer.ListenerDescriptions = append(balancer.ListenerDescriptions, types.ListenerDescription{Listener: &listener})
	}
}
