//! Text, numbers, lists and maps as settings.

use std::ops::Deref;

use super::path::Path;
use super::reader::{Setting, Shape, Slot, TEXT};
use crate::keys::Pattern;
use crate::text::Text;

impl<'a> Setting<'a> for Text<'a> {
    fn expected(&self) -> &'static str {
        TEXT
    }

    fn take_text(&mut self, text: Text<'a>, _: &Path) -> bool {
        *self = text;
        true
    }
}

impl<'a> Setting<'a> for Pattern<'a> {
    fn expected(&self) -> &'static str {
        TEXT
    }

    fn take_text(&mut self, text: Text<'a>, _: &Path) -> bool {
        *self = text.into();
        true
    }
}

impl Setting<'_> for bool {
    fn expected(&self) -> &'static str {
        "true or false, without quotes"
    }

    fn take_bool(&mut self, value: bool) -> bool {
        *self = value;
        true
    }
}

impl Setting<'_> for f64 {
    fn expected(&self) -> &'static str {
        "a number, without quotes"
    }

    fn take_number(&mut self, number: f64, _: &Path) -> bool {
        *self = number;
        true
    }
}

impl<'a, T: Slot<'a> + Default> Setting<'a> for Vec<T> {
    fn expected(&self) -> &'static str {
        "a list"
    }

    fn shape(&self) -> Shape {
        Shape::List
    }

    fn item(&mut self) -> Option<&mut dyn Setting<'a>> {
        Some(push_tightly(self, T::default()).present())
    }
}

/// Most lists are short, and a request pays for every page that it touches.
fn push_tightly<T>(list: &mut Vec<T>, item: T) -> &mut T {
    if list.len() < 3 {
        list.reserve_exact(1);
    }
    list.push_mut(item)
}

/// A map whose keys the user chooses, sorted by key.
#[derive(Debug, Default)]
pub struct Map<K, T>(Vec<(K, T)>);

impl<T> Map<Text<'_>, T> {
    fn position(&self, key: &str) -> Option<usize> {
        self.0.binary_search_by(|(other, _)| str::cmp(other, key)).ok()
    }

    pub fn get(&self, key: &str) -> Option<&T> {
        self.0.get(self.position(key)?).map(|(_, value)| value)
    }
}

impl<K, T> IntoIterator for Map<K, T> {
    type Item = (K, T);
    type IntoIter = std::vec::IntoIter<(K, T)>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<K, T> Deref for Map<K, T> {
    type Target = [(K, T)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'a, K: From<Text<'a>> + Deref<Target = str>, T: Slot<'a> + Default> Setting<'a> for Map<K, T> {
    fn expected(&self) -> &'static str {
        "a map"
    }

    fn shape(&self) -> Shape {
        Shape::Map
    }

    fn member(&mut self, key: &Text<'a>, _: bool, _: &Path) -> Option<&mut dyn Setting<'a>> {
        Some(push_tightly(&mut self.0, (key.clone().into(), T::default())).1.present())
    }

    fn finish(&mut self, at: &Path) {
        // The host sends keys in order.
        if !self.0.is_sorted_by(|(a, _), (b, _)| **a < **b) {
            self.0.sort_by_cached_key(|(key, _)| Text::owned(key));
            for [(key, _), _] in self.0.array_windows().filter(|[(a, _), (b, _)]| **a == **b) {
                at.key(key).report(format_args!("appears twice"));
            }
        }
    }
}
