//! Standard methods for closures that can fail, which the standard library does not have yet.

use std::cell::OnceCell;

pub trait FallibleSearch: Iterator + Sized {
    fn try_first<E>(
        self,
        mut test: impl FnMut(&Self::Item) -> Result<bool, E>,
    ) -> Result<Option<Self::Item>, E> {
        for item in self {
            if test(&item)? {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }

    fn try_any<E>(self, test: impl FnMut(&Self::Item) -> Result<bool, E>) -> Result<bool, E> {
        Ok(self.try_first(test)?.is_some())
    }
}

impl<I: Iterator> FallibleSearch for I {}

pub fn get_or_try_init<T, E>(cell: &OnceCell<T>, init: impl FnOnce() -> Result<T, E>) -> Result<&T, E> {
    match cell.get() {
        Some(value) => Ok(value),
        None => init().map(|value| cell.get_or_init(|| value)),
    }
}
