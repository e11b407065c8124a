//! The Namespace and the other Services.

use serde_json::json;

use super::Universe;
use crate::cluster::Cluster;
use crate::dice::Dice;

impl Universe {
    /// One in which a read may fail.
    pub fn cluster(&self, dice: &mut Dice) -> Cluster {
        let Cluster { namespace, services } = self.completed(dice, &Cluster::default());
        Cluster {
            namespace: namespace.filter(|_| !dice.one_in(6)),
            services: services.filter(|_| !dice.one_in(6)),
        }
    }

    /// The cluster, with something that each of its failing reads could have given.
    pub fn completed(&self, dice: &mut Dice, cluster: &Cluster) -> Cluster {
        let mut namespace = json!({});
        for (field, key, values) in [
            ("labels", "team", &["a", "b"][..]),
            ("annotations", "range", &["10.0.0.0/8", "192.0.2.0/24", "none"]),
            // Text that means something in a regex, a list of pairs or a label.
            ("annotations", "note", &["a", ".*", "a,env=evil", r"a\"]),
        ] {
            if !dice.one_in(5) {
                namespace[field][key] = dice.pick(values).into();
            }
        }
        let rival = |dice: &mut Dice, index: usize| {
            let mut metadata = json!({"name": format!("rival{index}"), "namespace": "elsewhere"});
            for field in ["annotations", "annotations", "labels"] {
                let key = self.key(dice, field);
                metadata[field][&key.name] = dice.pick(&key.values).into();
            }
            json!({"apiVersion": "v1", "kind": "Service", "metadata": metadata})
        };
        Cluster {
            namespace: cluster.namespace.clone().or(Some(namespace)),
            services: cluster
                .services
                .clone()
                .or_else(|| Some((0..dice.below(4)).map(|index| rival(dice, index)).collect())),
        }
    }
}
