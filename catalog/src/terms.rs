//! The words that provider files use. The build script reads them with these same types.

use serde::Deserialize;

/// What Go's `strconv.ParseBool` reads as true...
pub const GO_TRUE: [&str; 6] = ["true", "True", "TRUE", "t", "T", "1"];
/// ...and as false.
pub const GO_FALSE: [&str; 6] = ["false", "False", "FALSE", "f", "F", "0"];

/// The built-in role of a core Service. Every Service holds exactly one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum ServiceRole {
    /// `type: LoadBalancer`.
    LoadBalancer,
    /// `type: NodePort`.
    NodePort,
    /// `type: ClusterIP` or no type, with an address.
    #[default]
    ClusterIP,
    /// `clusterIP: None`.
    Headless,
    /// `type: ExternalName`.
    ExternalName,
}

/// What a provider is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ProviderKind {
    /// It runs load balancers, and needs its keys until it has deleted them.
    LoadBalancer,
    /// Any other controller.
    Controller,
    /// A deployment tool, whose keys are its own bookkeeping.
    Tool,
}

/// What a provider does when a key is edited after it has acted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    /// It applies the edit in place.
    #[default]
    Applied,
    /// It keeps what it made.
    Ignored,
    /// It reports an error.
    Refused,
    /// It replaces the load balancer or its address.
    Replaces,
    /// It abandons the old load balancer.
    Leaks,
    /// It deletes the load balancer.
    Deletes,
    /// It leaves the load balancer out of order.
    Breaks,
    /// It applies the edit, which can interrupt traffic or move the address.
    Disrupts,
    /// Its source does not say.
    Unknown,
}

/// Who writes a key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Writer {
    /// The object's author.
    #[default]
    User,
    /// The provider.
    Controller,
    /// Either.
    Both,
}

/// A field of a Service's spec that a condition can test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum SpecField {
    /// `spec.type`, as the name of the built-in role.
    Role,
    /// `spec.loadBalancerClass`.
    LoadBalancerClass,
    /// `spec.loadBalancerIP`.
    LoadBalancerIP,
    /// `spec.loadBalancerSourceRanges[*]`.
    LoadBalancerSourceRanges,
    /// `spec.externalTrafficPolicy`.
    ExternalTrafficPolicy,
    /// `spec.internalTrafficPolicy`.
    InternalTrafficPolicy,
    /// `spec.sessionAffinity`.
    SessionAffinity,
    /// `spec.trafficDistribution`.
    TrafficDistribution,
    /// `spec.ports[*].port`.
    Port,
    /// The number of each port that has no node port, and will be given none.
    UnallocatedPort,
    /// `spec.ports[*].protocol`.
    Protocol,
    /// `spec.ports[*].appProtocol`, which is empty for a port that has none.
    AppProtocol,
    /// `spec.ipFamilies[*]`, as written.
    IpFamily,
    /// Each IP family that the Service may serve: both if it is dual-stack, and IPv4 if it does not say.
    ServedFamily,
    /// The first of `spec.ipFamilies`, or else IPv4.
    FirstFamily,
    /// Each path of an Ingress.
    IngressPath,
}

/// What decides who can reach an entrance other than a Service.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GoesBy {
    /// The providers' tables for Ingresses, and else its declared class.
    Providers,
    /// Its class in `ingressClasses`.
    DeclaredClass,
    /// Its class in `gatewayClasses`, and what it asks beyond that.
    GatewayClass,
    /// The parents that it names as Gateway API does.
    ParentRefs,
    /// The parents that it names as Istio does.
    IstioGateways,
    /// It is always public.
    Nothing,
}

/// The declaration that settles an address which the object does not show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Declaration {
    /// `network.nodePorts`.
    NodePorts,
    /// The Service's class in `network.loadBalancerClasses`.
    LoadBalancerClasses,
}

/// The form of a value, or of each item of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Syntax {
    /// Any text, of at most `max` characters.
    Text,
    /// One of `values`.
    OneOf,
    /// What Go's `strconv.ParseBool` takes.
    GoBool,
    /// Only `true` switches it on.
    True,
    /// Anything but `false` or nothing switches it on.
    UnlessFalse,
    /// Its presence switches it on, whatever the value.
    Flag,
    /// A whole number from `min` to `max`, optionally followed by `unit`.
    Int,
    /// A number from `min` to `max`.
    Float,
    /// What Go's `time.ParseDuration` takes.
    Duration,
    /// A whole number of seconds, or a duration.
    SecondsOrDuration,
    /// An address.
    Ip,
    /// An IPv4 address.
    Ipv4,
    /// An IPv6 address.
    Ipv6,
    /// An address with a prefix length.
    Cidr,
    /// A CIDR without host bits.
    Network,
    /// A JSON object.
    JsonObject,
    /// A JSON object of strings, which are among `values` if there are any.
    JsonStrings,
    /// `key=value`.
    Pair,
    /// Two ports' numbers, as `443=8443`.
    PortPair,
    /// Text without spaces or commas.
    Word,
    /// A port's number or name.
    Port,
    /// A name, as opposed to an address.
    Name,
    /// Text that starts with one of `values`.
    StartsWith,
    /// A label selector in its string form.
    Selector,
    /// `Auto`, `auto`, `Disabled`, or a name with a domain prefix.
    TopologyMode,
}

/// How the items of a list are separated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Separator {
    /// Commas; spaces around an item, and empty items, are dropped.
    Comma,
    /// Commas; spaces around an item are dropped, but no item may be empty.
    StrictComma,
    /// Commas; a space is part of the item.
    BareComma,
    /// White space.
    Space,
}

/// What address a load balancer gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Address {
    /// None that the internet can reach.
    Private,
    /// A public one.
    Public,
    /// Private or public, by something outside the Service. Source ranges hold on both.
    Either,
    /// The Service does not settle it, whatever its ranges.
    Unknown,
}

/// Who may connect to a public address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Access {
    /// The source ranges.
    Ranges,
    /// The source ranges, and others that the Service does not spell out.
    RangesAndMore,
    /// Anyone, whatever the ranges.
    Anyone,
    /// Anyone, perhaps only on some ports or in one IP family. The ranges and filters may hold for the rest.
    AnyoneAtWorst,
    /// Something outside the Service decides, whatever the ranges.
    Unknown,
}

/// Which IP families a load balancer has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Families {
    /// IPv4 alone, whatever the Service's.
    Ipv4,
    /// Those that the Service may serve.
    Served,
    /// It may have both, whatever the Service's.
    Both,
}

/// How a list of addresses or ranges is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ListFormat {
    /// Separated by commas, each perhaps after a tag.
    #[default]
    List,
    /// The strings of a JSON document.
    Json,
}

/// A kind of host name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Host {
    /// One DNS label.
    Label,
    /// One DNS name that is not an address.
    Name,
    /// The same in lower case, as a Service's status wants it.
    LowerCaseName,
    /// The comma-separated names of DNS records, which may hold `*`, `_` and any script.
    Records,
}

/// Where an annotation names ports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PortsIn {
    /// The last number in the key.
    Key,
    /// The comma-separated items of the value.
    List,
    /// What follows the last colon of each item.
    AfterColon,
    /// The names of a JSON object's members.
    Json,
}

/// How ports are named.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PortsBy {
    /// By number.
    #[default]
    Number,
    /// By name.
    Name,
    /// By number or name.
    Either,
}
