//! An Ingress, or a kind that a controller of Ingresses serves, has the level of each of its classes.

use service_annotations_catalog::{Class, DeclaredClass, Frontend, Providers, Scope, fixed_classes};

use super::{ClassSetting, Way};
use crate::exposure::assess::serving;
use crate::exposure::level::Level;
use crate::exposure::provider::ProviderExposure;

pub fn ways(listed: Providers, frontend: &Frontend) -> Vec<Way> {
    let mut ways: Vec<_> =
        frontend.classes().into_iter().filter_map(|class| way(listed, frontend, class)).collect();
    // Keys can give a private class a public address. Its parameters may then override their ranges, or add other Ingresses.
    if ways.iter().any(|way| way.level == Level::Private) {
        let exposures = serving(listed, frontend).filter_map(|table| ProviderExposure::of(table, frontend));
        let restricted = exposures.filter(|it| it.level == Level::Restricted);
        ways.extend(restricted.filter_map(|it| Way::beyond_its_class(&it, frontend)));
    }
    ways
}

/// None if the class is left to a provider's table.
fn way(listed: Providers, frontend: &Frontend, class: Class) -> Option<Way> {
    let declared = match frontend.site.ingress_classes.get(class.name) {
        Some(DeclaredClass::Has(address)) => Some(*address),
        Some(DeclaredClass::Of(_)) | None => None,
    };
    let of_ingresses =
        fixed_classes().iter().filter(|it| it.of_ingresses_too && frontend.is_in(Scope::Ingress));
    let fixed = of_ingresses.filter(|it| it.names.contains(&class.name)).map(|it| it.address).next();
    let has_table = serving(listed, frontend).any(|table| table.claim_on(class, frontend).is_some());
    (declared.is_some() || fixed.is_some() || !has_table)
        .then(|| Way::of_class(ClassSetting::Ingress, class, declared, fixed))
}
