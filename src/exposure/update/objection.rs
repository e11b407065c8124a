//! Why an update is denied.

use service_annotations_catalog::{Effect, Failure, Provider, Published};

use crate::exposure::compare::MoreCallers;
use crate::exposure::ways::Way;

#[derive(Clone, Debug, PartialEq)]
pub enum Objection {
    /// It is judged as a creation: it was within the limit, or it gains a load balancer.
    AboveTheLimit,
    /// Step 3. The provider is None for external IPs, for a declared way in, and for a controller that is not listed.
    Opens { provider: Option<&'static Provider>, opening: Opening, advice: Advice },
    /// Step 4.
    Hides { provider: Option<&'static Provider>, hidden: Hidden, obstacle: Obstacle },
}

impl Objection {
    /// The key of an id, if the update's fault is to remove it.
    pub fn dropped_id(&self) -> Option<&'static str> {
        match self {
            Self::Opens { opening: Opening::DroppedId { name }, .. } => Some(name),
            _ => None,
        }
    }

    /// Whether it is one of step 4, which only a live load balancer can have.
    pub fn is_about_what_is_kept(&self) -> bool {
        matches!(self, Self::Hides { .. })
    }

    /// Whether only a new load balancer can take the edit.
    pub fn needs_recreation(&self) -> bool {
        matches!(self, Self::Hides { obstacle, .. } if matches!(obstacle, Obstacle::Edit { .. } | Obstacle::LetsGo | Obstacle::KeepsRules))
    }
}

/// How something that is above the limit gets more open.
#[derive(Clone, Debug, PartialEq)]
pub enum Opening {
    MoreOpenAddress,
    /// The key or field that chooses another address or load balancer. Empty if that is the class of an entrance without one.
    OtherAddress {
        name: &'static str,
    },
    /// The key that held the id of its load balancer.
    DroppedId {
        name: &'static str,
    },
    ExternalIp {
        address: String,
    },
    /// A class, parent or other way in that it did not have.
    Way(Way),
    Callers(MoreCallers),
    Published(Published),
    Port {
        number: i32,
        protocol: String,
    },
}

/// What the author can do about an opening.
#[derive(Clone, Debug, PartialEq)]
pub enum Advice {
    Undo,
    /// The provider keeps the load balancer of a Service of another type, because of this key.
    RemoveClaim {
        key: &'static str,
    },
    /// Only the new address or port with the old callers is too open.
    CallersFirst,
    /// Only the old address is too open for the new callers or port.
    AddressFirst,
    /// The same, where the stored keys are as private as the new ones, but the status shows this address.
    WaitForStatus {
        address: String,
    },
}

/// What the controller keeps, though the new keys do not show it.
#[derive(Clone, Debug, PartialEq)]
pub enum Hidden {
    Address,
    Callers,
    /// The load balancer itself, which is not private.
    LoadBalancer,
    /// What this key or field does.
    EffectOf {
        name: &'static str,
    },
    /// The firewall rules that it has written.
    Rules,
}

/// Why the controller does not build just what the new keys say.
#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// What it does with the edit of this key or field.
    Edit {
        name: String,
        effect: Effect,
    },
    Fails(Failure),
    /// It needs the stored value of this key to delete the load balancer.
    NeededForDeletion {
        name: String,
    },
    /// The Service has another type, but a finalizer says that the load balancer is still there.
    NotDeletedYet,
    /// It no longer serves the Service.
    LetsGo,
    /// It never removes the rules that it wrote.
    KeepsRules,
}
