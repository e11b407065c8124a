// Package account is an AWS account in memory, with one VPC and one node. It answers the calls of real SDK clients.
package account

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"controllers/shared/survey"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	classic "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	classictypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"
)

const (
	Region   = "eu-west-1"
	VPC      = "vpc-1"
	Cluster  = "cluster"
	Instance = "i-1"
	// BackendGroup admits nobody. A load balancer has it so that the nodes' rules can name it.
	BackendGroup = "sg-backend"
	nodeGroup    = "sg-nodes"
)

// Account holds its resources by their id or ARN.
type Account struct {
	groups        map[string]*ec2types.SecurityGroup
	classics      map[string]*classictypes.LoadBalancerDescription
	loadBalancers map[string]*elbtypes.LoadBalancer
	listeners     map[string]*elbtypes.Listener
	rules         map[string]*elbtypes.Rule
	targetGroups  map[string]*elbtypes.TargetGroup
	targets       map[string][]elbtypes.TargetDescription
	tags          map[string]map[string]string
	attributes    map[string]map[string]string
	made          int
	moments       []survey.Running
}

// Reset empties the account.
func (a *Account) Reset() {
	*a = Account{
		groups:        firstGroups(),
		classics:      map[string]*classictypes.LoadBalancerDescription{},
		loadBalancers: map[string]*elbtypes.LoadBalancer{},
		listeners:     map[string]*elbtypes.Listener{},
		rules:         map[string]*elbtypes.Rule{},
		targetGroups:  map[string]*elbtypes.TargetGroup{},
		targets:       map[string][]elbtypes.TargetDescription{},
		tags:          map[string]map[string]string{},
		attributes:    map[string]map[string]string{},
	}
}

// TakeMoments lists what ran after each change since the last call, and then what runs now.
func (a *Account) TakeMoments() []survey.Running {
	moments := append(a.moments, a.Running())
	a.moments = nil
	return moments
}

// These constructors read no configuration and look for no credentials, so they call no metadata address.

func (a *Account) EC2() *ec2.Client {
	return ec2.New(ec2.Options{Region: Region, HTTPClient: survey.LoopbackClient(), APIOptions: a.answering(a.answerEC2)})
}

func (a *Account) ELB() *elb.Client {
	return elb.New(elb.Options{Region: Region, HTTPClient: survey.LoopbackClient(), APIOptions: a.answering(a.answerELB)})
}

func (a *Account) ClassicELB() *classic.Client {
	return classic.New(classic.Options{Region: Region, HTTPClient: survey.LoopbackClient(), APIOptions: a.answering(a.answerClassic)})
}

// answering takes each call after the SDK has validated it, and before it becomes a request.
func (a *Account) answering(answer func(input any) (any, error)) []func(*middleware.Stack) error {
	step := middleware.InitializeMiddlewareFunc("account", func(
		_ context.Context, call middleware.InitializeInput, _ middleware.InitializeHandler,
	) (middleware.InitializeOutput, middleware.Metadata, error) {
		output, err := answer(call.Parameters)
		if !strings.Contains(fmt.Sprintf("%T", call.Parameters), ".Describe") {
			a.moments = append(a.moments, a.Running())
		}
		return middleware.InitializeOutput{Result: output}, middleware.Metadata{}, err
	})
	return []func(*middleware.Stack) error{
		func(stack *middleware.Stack) error { return stack.Initialize.Add(step, middleware.After) },
	}
}

// newID sorts after every id that it has given with this prefix.
func (a *Account) newID(prefix string) *string {
	a.made++
	return aws.String(fmt.Sprintf("%s%04d", prefix, a.made))
}

func refusal(code, message string) error {
	return &smithy.GenericAPIError{Code: code, Message: message}
}

func unknownCall(input any) string {
	return fmt.Sprintf("the account cannot answer a %T", input)
}

// where copies the resources that match, in the order of their ids.
func where[T any](resources map[string]*T, matches func(id string, resource *T) bool) []T {
	var found []T
	for _, id := range slices.Sorted(maps.Keys(resources)) {
		if matches(id, resources[id]) {
			found = append(found, *survey.As[T](resources[id]))
		}
	}
	return found
}

// isAsked holds for every id if the call asks for none.
func isAsked(asked []string, id string) bool {
	return len(asked) == 0 || slices.Contains(asked, id)
}
