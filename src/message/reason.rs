//! Why an entrance has its level. Each is a clause without a capital or a stop, in which "it" is the entrance.

use std::fmt::{self, Display, Formatter};

use service_annotations_catalog::{Parent, ParentKind};

use crate::escape::Escaped;
use crate::exposure::{Cause, Level, ProviderBehaviour, Reason, Through, Way};

impl Display for Level {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

/// Of a class, a pool or a parent. It follows "is".
fn standing(level: Level) -> &'static str {
    if level == Level::Unknown { "not known to be private" } else { level.name() }
}

impl Display for Reason {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::NoLoadBalancer => out.write_str("it gets no load balancer"),
            Self::AnyCloud => out.write_str(
                "nothing in it asks for a private load balancer; list providers for an exact answer",
            ),
            Self::ExternalIp { address } => {
                write!(out, "spec.externalIPs holds the public address {}", Escaped::quoted(address))
            }
            Self::Unserved { class: Some(class) } => {
                write!(out, "its class {} is {}", Escaped::quoted(class), standing(Level::Unknown))
            }
            Self::Unserved { class: None } => {
                out.write_str("it has no class, so it is not known what load balancer it gets")
            }
            Self::NoAddress { provider, asked: None } | Self::Pool { provider, pool: None } => {
                write!(
                    out,
                    "{} may give it an address from a pool that is {}",
                    provider.title,
                    standing(Level::Unknown)
                )
            }
            Self::NoAddress { provider, asked: Some(asked) } => {
                write!(
                    out,
                    "it asks {} for an address, while {} may give it any other",
                    asked.title, provider.title
                )
            }
            Self::Pool { provider, pool: Some((name, level)) } => write!(
                out,
                "{} may give it an address from the pool {}, which is {}",
                provider.title,
                Escaped::quoted(name),
                standing(*level)
            ),
            Self::Way(way) => way.fmt(out),
            Self::Provider { provider, behaviour, cause, says } => {
                write!(out, "{} {behaviour}", provider.title)?;
                if let Some(Cause { name, value: Some(value) }) = cause {
                    write!(out, ", because {} is {}", Escaped::bare(name), Escaped::quoted(value))?;
                } else if let Some(Cause { name, value: None }) = cause {
                    write!(out, ", because {} is not set", Escaped::bare(name))?;
                }
                says.iter().try_for_each(|says| write!(out, " ({says})"))
            }
        }
    }
}

/// Follows the provider's title.
impl Display for ProviderBehaviour {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::PrivateAddress => out.write_str("gives it no public address"),
            Self::PublicAddress => out.write_str("gives it a public address"),
            Self::UnsettledAddress => out.write_str("may make it public"),
            Self::UnaskedAddress { family } => {
                write!(out, "may give it any {family} address from its pools, since it asks for none")
            }
            Self::NarrowRanges { place } => write!(out, "lets in only the callers in {place}"),
            Self::WideRanges { place } => {
                write!(out, "lets in all of {place}, which is too much of the internet")
            }
            Self::UnreadableRanges { place } => write!(out, "may not read {place} as ranges"),
            Self::OpenFamily { family } => {
                write!(out, "lets anyone in over {family}, which has no source range")
            }
            Self::NoRanges => out.write_str("gives it a public address and lets anyone in"),
            Self::IgnoredRanges => out.write_str("ignores source ranges and lets anyone in"),
            Self::UnsettledAccess => out.write_str("may let anyone in"),
        }
    }
}

impl Display for Way {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self { level, through, place } = self;
        match (through, level) {
            (Through::Kind(kind), _) => write!(out, "every {kind} is on the internet"),
            (Through::Unreadable, _) => write!(out, "{place} cannot be read"),
            (Through::Class { name, .. }, Level::Unknown) if name.is_empty() => {
                out.write_str("it has no class, so a public controller may serve it")
            }
            (Through::Class { name, .. }, _) if name.is_empty() => {
                write!(out, "it has no class, which makes it {level} in this cluster")
            }
            (Through::Class { name, .. }, _) => {
                write!(out, "its class {} is {}", Escaped::quoted(name), standing(*level))
            }
            (Through::Entry(_), _) => write!(out, "an administrator has declared that it is {level}"),
            (Through::Address(address), Level::Unknown) => {
                write!(
                    out,
                    "{place} holds {}, which may stand for a public address",
                    Escaped::quoted(address)
                )
            }
            (Through::Address(address), _) => {
                write!(out, "{place} holds the public address {}", Escaped::quoted(address))
            }
            (Through::Parameters(_), _) => write!(out, "{place} may give it a public address"),
            (Through::Key { key, value }, _) => {
                let (key, value) = (Escaped::bare(key), Escaped::quoted(value));
                write!(out, "{key}: {value} in {place} may give it a public address")
            }
            (Through::Parent(parent), _) => write_parent(out, parent, *level),
            (Through::NodePorts, _) => write!(out, "it has node ports, which are {level} in this cluster"),
        }
    }
}

fn write_parent(out: &mut Formatter, parent: &Parent, level: Level) -> fmt::Result {
    let name = format!("{}/{}", parent.namespace.as_deref().unwrap_or_default(), parent.name);
    match parent.kind {
        ParentKind::DefaultGateways => {
            out.write_str("it attaches to every default Gateway, which may be public")
        }
        _ => write!(out, "its parent {} is {}", Escaped::quoted(&name), standing(level)),
    }
}
