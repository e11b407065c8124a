//! The parts of an object that only some roles test. Each is read once, however many roles ask.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use crate::budget::{Budget, TooCostly, Work};
use crate::object::Object;
use crate::settings::Port;
use crate::text::Text;

type PodSelector<'a> = BTreeMap<Text<'a>, Option<Text<'a>>>;

pub struct Details<'a> {
    pub object: &'a Object<'a>,
    owner_kinds: OnceCell<Vec<Text<'a>>>,
    ports: OnceCell<(BTreeSet<Text<'a>>, BTreeSet<i64>)>,
    pod_selector: OnceCell<PodSelector<'a>>,
}

impl<'a> Details<'a> {
    pub fn new(object: &'a Object<'a>) -> Self {
        Self { object, owner_kinds: OnceCell::new(), ports: OnceCell::new(), pod_selector: OnceCell::new() }
    }

    pub fn owner_kinds(&self) -> &[Text<'a>] {
        self.owner_kinds.get_or_init(|| self.object.owner_kinds())
    }

    pub fn has_port(&self, wanted: &Port) -> bool {
        let (names, numbers) = self.ports.get_or_init(|| {
            let (mut names, mut numbers) = (BTreeSet::new(), BTreeSet::new());
            for port in self.object.spec.iter().flat_map(|spec| spec.ports()) {
                names.extend(port.name);
                numbers.extend(port.port);
            }
            (names, numbers)
        });
        match wanted {
            Port::Name(name) => names.contains(&**name),
            Port::Number(number) => numbers.contains(number),
        }
    }

    pub fn pod_selector(&self, budget: &Budget) -> Result<&PodSelector<'a>, TooCostly> {
        let spec = self.object.spec.as_ref();
        if self.pod_selector.get().is_none() {
            budget.pay(Work::Parsing(spec.map_or(0, |spec| spec.selector_bytes())))?;
        }
        Ok(self.pod_selector.get_or_init(|| spec.map(|spec| spec.selector()).unwrap_or_default()))
    }
}
