package account

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"controllers/shared/survey"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

const (
	ipv4 = "IPv4"
	ipv6 = "IPv6"
)

var everybody = map[string]string{ipv4: "0.0.0.0/0", ipv6: "::/0"}

// Running says who can call what. This file holds all that is assumed about AWS's handling of traffic.
func (a *Account) Running() survey.Running {
	running := survey.Running{}
	for _, it := range a.classics {
		balancer := survey.Balancer{Ports: map[string][]string{}}
		if *it.Scheme == internetFacing {
			balancer.Public = []string{ipv4}
		}
		for _, listener := range it.ListenerDescriptions {
			port := listener.Listener.LoadBalancerPort
			balancer.Ports[portName("tcp", port)] = sorted(a.admitted(it.SecurityGroups, "tcp", port))
		}
		running["Classic"] = balancer
	}
	for _, it := range a.loadBalancers {
		a.addTo(running, it)
	}
	return running
}

// An ALB group serves several namespaces, and what it opens for each counts as a load balancer of its own.
func (a *Account) addTo(running survey.Running, it *types.LoadBalancer) {
	stack := cmp.Or(a.tags[*it.LoadBalancerArn]["ingress.k8s.aws/stack"], "the Service")
	for _, listener := range a.listenersOf(*it.LoadBalancerArn) {
		for namespace, published := range a.behind(it, listener) {
			name := fmt.Sprintf("%s of %s for %s", it.Type, stack, namespace)
			balancer, isKnown := running[name]
			if !isKnown {
				balancer = survey.Balancer{Public: a.publicFamilies(it), Ports: map[string][]string{}, IsOfOthers: namespace != survey.Namespace}
			}
			for _, protocol := range transports(listener.Protocol) {
				balancer.Ports[portName(protocol, *listener.Port)] = sorted(a.callers(it, listener, protocol))
			}
			balancer.Published = sorted(append(balancer.Published, published...))
			running[name] = balancer
		}
	}
}

func (a *Account) publicFamilies(it *types.LoadBalancer) []string {
	deniesGateway, err := strconv.ParseBool(a.attributes[*it.LoadBalancerArn]["ipv6.deny_all_igw_traffic"])
	if err != nil {
		deniesGateway = it.Scheme != internetFacing
	}
	var families []string
	if it.Scheme == internetFacing && it.IpAddressType != types.IpAddressTypeDualstackWithoutPublicIpv4 {
		families = append(families, ipv4)
	}
	if it.IpAddressType != types.IpAddressTypeIpv4 && !deniesGateway {
		families = append(families, ipv6)
	}
	return families
}

// Without security groups, the nodes' rules decide. They see the NLB's own address, unless the caller's is preserved,
// which is impossible between IP families.
func (a *Account) callers(it *types.LoadBalancer, listener types.Listener, protocol string) []string {
	if len(it.SecurityGroups) > 0 {
		return a.admitted(it.SecurityGroups, protocol, *listener.Port)
	}
	families := []string{ipv4}
	if it.IpAddressType != types.IpAddressTypeIpv4 {
		families = append(families, ipv6)
	}
	callers := []string{}
	for _, arn := range targetGroupsOf(listener.DefaultActions) {
		group := a.targetGroups[arn]
		if group == nil {
			continue
		}
		targetFamily := ipv4
		if group.IpAddressType == types.TargetGroupIpAddressTypeEnumIpv6 {
			targetFamily = ipv6
		}
		preserves, _ := strconv.ParseBool(a.attributes[arn][preservesCallers])
		preserves = preserves || slices.Contains(transports(group.Protocol), "udp")
		for _, source := range a.admitted([]string{nodeGroup}, protocol, *group.Port) {
			cidr, err := netip.ParsePrefix(source)
			for _, family := range families {
				switch {
				case err != nil:
					callers = append(callers, source)
				case preserves && family == targetFamily:
					if cidr.Addr().Is4() == (family == ipv4) {
						callers = append(callers, source)
					}
				case slices.ContainsFunc(ownAddresses[targetFamily], cidr.Contains):
					callers = append(callers, everybody[family])
				}
			}
		}
	}
	return callers
}

// behind lists what a listener publishes for each namespace.
func (a *Account) behind(it *types.LoadBalancer, listener types.Listener) map[string][]string {
	if it.Type == types.LoadBalancerTypeEnumApplication {
		return a.behindALB(listener)
	}
	for _, arn := range targetGroupsOf(listener.DefaultActions) {
		if group := a.targetGroups[arn]; group == nil || group.TargetType != types.TargetTypeEnumAlb {
			return map[string][]string{survey.Namespace: nil}
		}
		for _, target := range a.targets[arn] {
			for _, next := range a.listenersOf(*target.Id) {
				if a.loadBalancers[*target.Id] != nil && *next.Port == *target.Port {
					return a.behindALB(next)
				}
			}
		}
	}
	return nil
}

func (a *Account) behindALB(listener types.Listener) map[string][]string {
	published := map[string][]string{}
	// A listener that only redirects has no rules. Only the objects that are drawn ask for one.
	if listener.DefaultActions[0].RedirectConfig != nil {
		published[survey.Namespace] = nil
	}
	for _, rule := range append(a.rulesOf(*listener.ListenerArn), types.Rule{Actions: listener.DefaultActions}) {
		for _, arn := range targetGroupsOf(rule.Actions) {
			// The controller tags a target group with NAMESPACE/INGRESS-SERVICE:PORT.
			namespace, backend, _ := strings.Cut(a.tags[arn]["ingress.k8s.aws/resource"], "/")
			published[namespace] = slices.Concat(published[namespace], matched(rule), []string{"backend " + backend})
		}
	}
	return published
}

// matched lists the hosts and paths that a rule names.
func matched(rule types.Rule) []string {
	var names []string
	for _, condition := range rule.Conditions {
		if config := condition.HostHeaderConfig; config != nil {
			for _, host := range slices.Concat(config.Values, config.RegexValues) {
				names = append(names, "host "+host)
			}
		}
		if config := condition.PathPatternConfig; config != nil {
			for _, path := range slices.Concat(config.Values, config.RegexValues) {
				names = append(names, "path "+path)
			}
		}
	}
	return names
}

func targetGroupsOf(actions []types.Action) []string {
	var arns []string
	for _, action := range actions {
		if action.TargetGroupArn != nil {
			arns = append(arns, *action.TargetGroupArn)
		}
		if action.ForwardConfig != nil {
			for _, group := range action.ForwardConfig.TargetGroups {
				arns = append(arns, *group.TargetGroupArn)
			}
		}
	}
	return arns
}

func transports(protocol types.ProtocolEnum) []string {
	switch protocol {
	case types.ProtocolEnumUdp, types.ProtocolEnumQuic:
		return []string{"udp"}
	case types.ProtocolEnumTcpUdp, types.ProtocolEnumTcpQuic:
		return []string{"tcp", "udp"}
	}
	return []string{"tcp"}
}

func portName(protocol string, port int32) string {
	return fmt.Sprintf("%d/%s", port, strings.ToUpper(protocol))
}

func sorted(items []string) []string {
	slices.Sort(items)
	return slices.Compact(items)
}
