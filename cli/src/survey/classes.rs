//! What the cluster shows of a class: by its controller and parameters, and by the addresses of its members.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;
use service_annotations_catalog::GoesBy;
use service_annotations_policy::Level;

use super::json::text_at;
use super::{Entrance, Infrastructure, Survey};

/// Whose class it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ClassKind {
    Ingress,
    Gateway,
    LoadBalancer,
}

/// A value under `network`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Declaration {
    Private,
    Public,
    /// This provider's annotations decide.
    Provider(&'static str),
}

/// What the cluster shows, if anything, and why as a clause.
pub struct Evidence {
    pub shows: Option<Declaration>,
    pub why: String,
}

/// A class that has an object of its own, or members.
#[derive(Default)]
pub struct Class<'s> {
    object: Option<&'s Json>,
    pub members: Vec<&'s Entrance>,
}

impl ClassKind {
    pub fn of(entrance: &Entrance) -> Option<Self> {
        match entrance.kind.map(|kind| kind.goes_by) {
            None => Some(Self::LoadBalancer),
            Some(GoesBy::Providers | GoesBy::DeclaredClass) => Some(Self::Ingress),
            Some(GoesBy::GatewayClass) => Some(Self::Gateway),
            Some(_) => None,
        }
    }

    /// Where `network` declares them.
    pub fn setting(self) -> &'static str {
        match self {
            Self::Ingress => "ingressClasses",
            Self::Gateway => "gatewayClasses",
            Self::LoadBalancer => "loadBalancerClasses",
        }
    }
}

impl Declaration {
    pub fn name(self) -> &'static str {
        match self {
            Self::Private => "private",
            Self::Public => "public",
            Self::Provider(name) => name,
        }
    }
}

impl Evidence {
    pub fn of(shows: Declaration, why: String) -> Self {
        Self { shows: Some(shows), why }
    }

    pub fn lacking(why: String) -> Self {
        Self { shows: None, why }
    }

    /// That of the first of these entrances which is shown to have a public address.
    pub fn of_a_public_one<'e>(mut entrances: impl Iterator<Item = &'e Entrance>) -> Option<Self> {
        entrances.find_map(|entrance| {
            let shown =
                entrance.shown.as_ref().filter(|it| matches!(it.level, Level::Restricted | Level::Public))?;
            Some(Self::of(Declaration::Public, format!("{}: {}", entrance.object, shown.why)))
        })
    }
}

impl Survey {
    pub fn classes<'s>(
        &'s self,
        infrastructure: &'s Infrastructure,
    ) -> BTreeMap<(ClassKind, &'s str), Class<'s>> {
        let mut classes: BTreeMap<_, Class> = BTreeMap::new();
        for ((kind, name), object) in &infrastructure.classes {
            classes.entry((*kind, name.as_str())).or_default().object = Some(object);
        }
        for entrance in &self.entrances {
            let Some(kind) = ClassKind::of(entrance) else { continue };
            for name in entrance.class_names() {
                classes.entry((kind, name)).or_default().members.push(entrance);
            }
        }
        classes
    }
}

impl Entrance {
    pub fn class_names(&self) -> BTreeSet<&str> {
        self.outline.classes.iter().map(|(_, name)| name.as_str()).collect()
    }
}

impl Infrastructure {
    /// The controller that a class names.
    pub fn controller_of(class: &Json) -> &str {
        text_at(class, "spec.controller").or(text_at(class, "spec.controllerName")).unwrap_or_default()
    }

    /// A class of the AWS Load Balancer Controller, or of EKS Auto Mode. Its parameters override the annotations.
    fn of_alb_class(&self, class: &Json, provider: &'static str, group: &str) -> Evidence {
        let Some(name) = text_at(class, "spec.parameters.name") else {
            let why = format!("its controller is {}, and it has no parameters", Self::controller_of(class));
            return Evidence::of(Declaration::Provider(provider), why);
        };
        let Some(parameters) =
            self.parameters.get(&[group, "IngressClassParams", "", name].map(str::to_owned))
        else {
            return Evidence::lacking(format!("its IngressClassParams {name} was not seen"));
        };
        let says = |what| format!("its IngressClassParams {name} {what}");
        match (text_at(parameters, "spec.scheme"), text_at(parameters, "spec.group.name")) {
            (Some("internal"), _) => Evidence::of(Declaration::Private, says("sets the scheme internal")),
            (Some(_), _) => Evidence::of(Declaration::Public, says("sets the scheme internet-facing")),
            (None, Some(_)) => {
                Evidence::lacking(says("sets a group and no scheme, so any member can choose one for all"))
            }
            (None, None) => Evidence::of(Declaration::Provider(provider), says("sets no scheme")),
        }
    }

    /// None where each Gateway's own configuration may set the scheme, which the policy takes for `unknown`.
    fn of_aws_gateway_class(&self, class: &Json) -> Option<Evidence> {
        let [namespace, name] =
            ["spec.parametersRef.namespace", "spec.parametersRef.name"].map(|it| text_at(class, it));
        let (namespace, name) = (namespace?, name?);
        let says = |what| format!("its LoadBalancerConfiguration {namespace}/{name} {what}");
        let key = ["gateway.k8s.aws", "LoadBalancerConfiguration", namespace, name].map(str::to_owned);
        Some(match text_at(self.parameters.get(&key)?, "spec.scheme")? {
            "internal" => Evidence::of(Declaration::Private, says("sets the scheme internal")),
            _ => Evidence::of(Declaration::Public, says("sets the scheme internet-facing")),
        })
    }
}

impl Class<'_> {
    /// None if its controller settles nothing.
    pub fn by_controller(&self, infrastructure: &Infrastructure) -> Option<Evidence> {
        let class = self.object?;
        let controller = Infrastructure::controller_of(class);
        let shows = match controller {
            "ingress.k8s.aws/alb" => {
                return Some(infrastructure.of_alb_class(class, "aws-lbc", "elbv2.k8s.aws"));
            }
            "eks.amazonaws.com/alb" => {
                return Some(infrastructure.of_alb_class(class, "eks-auto", "eks.amazonaws.com"));
            }
            "gateway.k8s.aws/alb" | "gateway.k8s.aws/nlb" => {
                return infrastructure.of_aws_gateway_class(class);
            }
            "azure/application-gateway" => Declaration::Provider("azure"),
            "tailscale.com/ts-ingress" => Declaration::Provider("tailscale"),
            "alb.networking.azure.io/alb-controller"
            | "strrl.dev/cloudflare-tunnel-ingress-controller"
            | "ngrok.com/ingress-controller"
            | "ngrok.com/gateway-controller"
            | "k8s.ngrok.com/ingress-controller" => Declaration::Public,
            _ => return None,
        };
        Some(Evidence::of(shows, format!("its controller is {controller}")))
    }

    /// It is private only if a member that leaves its address to the class shows so, and none has another address.
    pub fn by_members(&self) -> Evidence {
        let members = || self.members.iter().copied();
        if let Some(public) = Evidence::of_a_public_one(members()) {
            return public;
        }
        let is_private = |it: &Entrance| it.shown.as_ref().is_some_and(|it| it.level == Level::Private);
        let speaks_for_it = |it: &&Entrance| !it.outline.chooses_address && it.class_names().len() == 1;
        let witnesses: Vec<_> = members().filter(speaks_for_it).filter(|it| is_private(it)).collect();
        let has_address = |it: &Entrance| !(it.outline.addresses.is_empty() && it.fronts.is_empty());
        if let Some(silent) = members().filter(speaks_for_it).find(|it| has_address(it) && !is_private(it)) {
            return Evidence::lacking(format!(
                "the address of {} does not show who can reach it",
                silent.object
            ));
        }
        // Each kind without a class may have a controller of its own.
        let group = |it: &Entrance| it.kind.map(|kind| kind.group);
        let witnessed: BTreeSet<_> = witnesses.iter().map(|it| group(it)).collect();
        let unwitnessed =
            members().find(|it| it.class_names().contains("") && !witnessed.contains(&group(it)));
        match (witnesses.first().and_then(|it| Some((&it.object, it.shown.as_ref()?))), unwitnessed) {
            (_, Some(member)) => {
                Evidence::lacking(format!("{} shows no address of the class's", member.object))
            }
            (Some((object, shown)), None) => {
                Evidence::of(Declaration::Private, format!("{object}: {}", shown.why))
            }
            (None, None) if self.members.is_empty() => Evidence::lacking("nothing uses it".to_owned()),
            (None, None) => {
                Evidence::lacking("nothing that uses it shows an address that the class chose".to_owned())
            }
        }
    }
}
