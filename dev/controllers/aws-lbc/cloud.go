package main

import (
	"context"
	"strings"

	"controllers/shared/account"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	acmtypes "github.com/aws/aws-sdk-go-v2/service/acm/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elbv2api "sigs.k8s.io/aws-load-balancer-controller/v3/apis/elbv2/v1beta1"
	"sigs.k8s.io/aws-load-balancer-controller/v3/pkg/aws/provider"
	"sigs.k8s.io/aws-load-balancer-controller/v3/pkg/aws/services"
)

// cloud stands in for the controller's own, whose constructor calls the metadata address.
// The embedded interfaces are nil, so that a call which is not foreseen stops the program.
type cloud struct {
	services.Cloud
	ec2 services.EC2
	elb services.ELBV2
}

func newCloud(in *account.Account) cloud {
	return cloud{ec2: services.NewEC2(ec2Provider{client: in.EC2()}), elb: services.NewELBV2FromStaticClient(in.ELB(), nil, 0)}
}

func (c cloud) EC2() services.EC2               { return c.ec2 }
func (c cloud) ELBV2() services.ELBV2           { return c.elb }
func (cloud) ACM() services.ACM                 { return certificates{} }
func (cloud) Route53() services.Route53         { return nil }
func (cloud) Shield() services.Shield           { return nil }
func (cloud) WAFRegional() services.WAFRegional { return nil }
func (cloud) WAFv2() services.WAFv2             { return nil }
func (cloud) VpcID() string                     { return account.VPC }

type ec2Provider struct {
	provider.AWSClientsProvider
	client *ec2.Client
}

func (p ec2Provider) GetEC2Client(context.Context, string) (*ec2.Client, error) {
	return p.client, nil
}

// certificates has one for every host that is drawn.
type certificates struct{ services.ACM }

func (certificates) ListCertificatesAsList(context.Context, *acm.ListCertificatesInput) ([]acmtypes.CertificateSummary, error) {
	return []acmtypes.CertificateSummary{{CertificateArn: aws.String("arn:certificate")}}, nil
}

func (certificates) DescribeCertificateWithContext(context.Context, *acm.DescribeCertificateInput) (*acm.DescribeCertificateOutput, error) {
	return &acm.DescribeCertificateOutput{Certificate: &acmtypes.CertificateDetail{SubjectAlternativeNames: []string{"*.example.com"}}}, nil
}

// nodeRules does the part of the TargetGroupBinding controller, which writes each binding's ranges to the nodes' security group.
func nodeRules(bindings []elbv2api.TargetGroupBinding) []ec2types.IpPermission {
	var rules []ec2types.IpPermission
	for _, binding := range bindings {
		if binding.Spec.Networking == nil {
			rules = append(rules, account.Unseen("the nodes' own rules"))
			continue
		}
		for _, ingress := range binding.Spec.Networking.Ingress {
			var rule ec2types.IpPermission
			for _, peer := range ingress.From {
				if block := peer.IPBlock; block != nil && strings.Contains(block.CIDR, ":") {
					rule.Ipv6Ranges = append(rule.Ipv6Ranges, ec2types.Ipv6Range{CidrIpv6: &block.CIDR})
				} else if block != nil {
					rule.IpRanges = append(rule.IpRanges, ec2types.IpRange{CidrIp: &block.CIDR})
				}
			}
			for _, port := range ingress.Ports {
				rule.IpProtocol, rule.FromPort, rule.ToPort = aws.String(strings.ToLower(string(*port.Protocol))), &port.Port.IntVal, &port.Port.IntVal
				rules = append(rules, rule)
			}
		}
	}
	return rules
}
