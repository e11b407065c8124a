//! Checks each provider's tables of exposure, and writes them out as Rust.

use anyhow::{Context, Result, ensure};

use crate::condition::{Scope, each};
use crate::rows::{Claim, EditRow, ExposureTable, FailureRow, Outcome, Pool, RangeSource, RepairKey, Row};
use crate::schema::Provider;
use crate::terms::{Access, ListFormat, ServiceRole};

/// The tables as Rust, and every key that they read.
pub fn render(providers: &[Provider]) -> Result<(String, Vec<String>)> {
    let (mut tables, mut unlisted, mut keys) = (Vec::new(), String::new(), Vec::new());
    for (index, provider) in providers.iter().enumerate() {
        if let Some(exposure) = &provider.unlisted_exposure {
            let fields = exposure.fields(&mut Scope::new(provider, providers), ServiceRole::LoadBalancer)?;
            unlisted += &format!(
                "pub static UNLISTED_TABLE: ExposureTable = ExposureTable {{ provider_index: {index}, \
                 scope: Scope::LoadBalancer, counts_with: Providers(0), goes_under: Providers(0), {fields} }};\n"
            );
        }
        let with_itself = |test: &dyn Fn(&Provider) -> bool| {
            let others = providers.iter().enumerate().filter(|(_, other)| test(other));
            others.fold(1u128 << index, |bits, (other, _)| bits | 1 << other)
        };
        let goes_under = with_itself(&|other| provider.comes_with.contains(&other.name));
        let counts_with = goes_under
            | with_itself(&|other| {
                other.exposure.as_ref().is_some_and(|it| it.leaves_to.contains(&provider.name))
            });
        for (about, role, exposure) in [
            ("LoadBalancer", ServiceRole::LoadBalancer, &provider.exposure),
            ("NodePort", ServiceRole::NodePort, &provider.node_port_exposure),
            ("Ingress", ServiceRole::default(), &provider.ingress_exposure),
        ] {
            let Some(exposure) = exposure else { continue };
            let mut scope = Scope::new(provider, providers);
            let fields = exposure
                .check(providers)
                .and_then(|()| exposure.fields(&mut scope, role))
                .with_context(|| format!("{}.toml: the exposure of {about}", provider.name))?;
            tables.push(format!(
                "ExposureTable {{ provider_index: {index}, scope: Scope::{about}, \
                 counts_with: Providers({counts_with}), goes_under: Providers({goes_under}), {fields} }}"
            ));
            keys.append(&mut scope.keys);
        }
    }
    Ok((
        format!("pub static EXPOSURE_TABLES: &[ExposureTable] = &[{}];\n{unlisted}", tables.join(",\n")),
        keys,
    ))
}

impl ExposureTable {
    fn check(&self, providers: &[Provider]) -> Result<()> {
        fn ends_in_default<T>(rows: &[Row<T>]) -> bool {
            let is_default = |row: &Row<T>| row.when.is_empty() && row.unless.is_empty();
            rows.iter().position(is_default).is_some_and(|at| at + 1 == rows.len())
        }
        ensure!(self.pool.is_some() == self.address.is_empty(), "it needs either `pool` or `address`");
        ensure!(
            self.pool.is_some() || ends_in_default(&self.address),
            "`address` must end in a row without tests"
        );
        ensure!(ends_in_default(&self.access), "`access` must end in a row without tests");
        let reads_ranges =
            self.access.iter().any(|row| matches!(row.then, Access::Ranges | Access::RangesAndMore));
        ensure!(
            reads_ranges != self.ranges.is_empty()
                || (!reads_ranges && self.access.iter().any(|row| row.then == Access::AnyoneAtWorst)),
            "`ranges` goes with a row of `access` that reads them"
        );
        ensure!(
            self.address.iter().all(|row| {
                !row.closed_by_default
                    && !row.keeps_old_rules
                    && row.filters.is_empty()
                    && row.remedy.is_none()
            }),
            "`closed-by-default`, `keeps-old-rules`, `filters` and `remedy` are for rows of `access`"
        );
        ensure!(
            self.access.iter().all(|row| row.declared_in.is_none()),
            "`declared-in` is for rows of `address`"
        );
        for name in &self.leaves_to {
            ensure!(
                providers.iter().any(|it| it.name == *name && it.exposure.is_some()),
                "{name} has no exposure"
            );
        }
        Ok(())
    }

    fn fields(&self, scope: &mut Scope, usual_role: ServiceRole) -> Result<String> {
        let serves = each(self.serves.as_deref().unwrap_or(&[Claim::default()]), |claim| {
            let roles = claim.on.clone().unwrap_or_else(|| vec![usual_role]);
            let roles = each(&roles, |role| Ok(format!("ServiceRole::{role:?}")))?;
            let condition = scope.condition(&claim.when, &claim.unless)?;
            Ok(format!(
                "Claim {{ roles: {roles}, classes: &{:?}, class_in: {:?}, condition: {condition}, presumed: {}, only_if_live: {} }}",
                claim.class, claim.class_in, claim.presumed, claim.only_if_live
            ))
        })?;
        let pool = match &self.pool {
            Some(Pool { addresses, format, name }) => format!(
                "Some(Pool {{ addresses: {}, format: ListFormat::{format:?}, name: {} }})",
                each(addresses, |name| scope.input(name))?,
                match name {
                    Some(name) => format!("Some({})", scope.input(name)?),
                    None => "None".to_owned(),
                }
            ),
            None => "None".to_owned(),
        };
        let address = each(&self.address, |Row { when, unless, then, declared_in, says, .. }| {
            let condition = scope.condition(when, unless)?;
            let declared_in =
                declared_in.map_or("None".to_owned(), |it| format!("Some(Declaration::{it:?})"));
            Ok(format!(
                "AddressRow {{ condition: {condition}, then: Address::{then:?}, declared_in: {declared_in}, says: {says:?} }}"
            ))
        })?;
        let access = each(&self.access, |row| {
            let Row { then, closed_by_default, keeps_old_rules, says, remedy, .. } = row;
            let condition = scope.condition(&row.when, &row.unless)?;
            let filters = each(&row.filters, |name| scope.input(name))?;
            Ok(format!(
                "AccessRow {{ condition: {condition}, then: Access::{then:?}, closed_by_default: {closed_by_default}, \
                 keeps_old_rules: {keeps_old_rules}, filters: {filters}, remedy: {remedy:?}, says: {says:?} }}"
            ))
        })?;
        let failures = each(&self.failures, |FailureRow { when, unless, says }| {
            // What makes a reconcile fail does not decide who can call.
            let condition = scope.apart().condition(when, unless)?;
            Ok(format!("Conflict {{ condition: {condition}, says: {says:?}, fails: true }}"))
        })?;
        let make_private = each(&self.make_private, |RepairKey { key, value, when, unless }| {
            let (condition, key) = (scope.condition(when, unless)?, scope.full_key(key)?);
            Ok(format!("RepairKey {{ condition: {condition}, key: {key:?}, value: {value:?} }}"))
        })?;
        let chosen_by = each(&self.chosen_by, |name| scope.choice(name))?;
        let found_by = each(&self.found_by, |name| scope.input(name))?;
        let filters = each(&self.filters, |name| scope.input(name))?;
        let families = each(&self.families, |Outcome { when, unless, then }| {
            Ok(format!("({}, Families::{then:?})", scope.condition(when, unless)?))
        })?;
        let edits = each(&self.edits, |EditRow { of, was, when, unless, then }| {
            let (input, was, condition) =
                (scope.input(of)?, scope.tests(was)?, scope.condition(when, unless)?);
            Ok(format!(
                "EditRow {{ input: {input}, was: {was}, condition: {condition}, then: Effect::{then:?} }}"
            ))
        })?;
        let ranges = each(&self.ranges, |ranges| {
            let (name, format, words) = match ranges {
                RangeSource::Plain(name) => (name, ListFormat::List, &Vec::new()),
                RangeSource::Formatted { key, format, words } => (key, *format, words),
            };
            let input = scope.input(name)?;
            Ok(format!("RangeSource {{ input: {input}, format: ListFormat::{format:?}, words: &{words:?} }}"))
        })?;
        let Self { merges_ranges, ranges_per_family, remedy, domains, .. } = self;
        Ok(format!(
            "serves: {serves}, pool: {pool}, address: {address}, access: {access}, ranges: {ranges}, \
             merges_ranges: {merges_ranges}, ranges_per_family: {ranges_per_family}, \
             chosen_by: {chosen_by}, filters: {filters}, families: {families}, edits: {edits}, domains: &{domains:?}, \
             found_by: {found_by}, failures: {failures}, make_private: {make_private}, remedy: {remedy:?}, reads: &[{}]",
            scope.inputs.join(", ")
        ))
    }
}
