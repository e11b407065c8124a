//! What the first release promised. Nothing here is generated, and a failure is a break: add beside
//! what is released instead of editing these files.
//!
//! It lives with the command, whose crate is the one that sees all three libraries.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic)]
#![expect(clippy::type_complexity, reason = "each signature is spelt out")]

/// Compiles only if the type has these traits.
macro_rules! implements {
    ($type:ty: $($bounds:tt)+) => {{
        fn check<T: $($bounds)+>() {}
        check::<$type>();
    }};
}

/// Compiles only if the enum has exactly these variants, none of which has fields.
macro_rules! variants {
    ($enum:ident: $($variant:ident),+) => {
        let _ = |it: $enum| match it { $($enum::$variant => ()),+ };
    };
}

/// Compiles only if the struct has exactly these fields, and a user can build it.
macro_rules! fields {
    ($struct:ident { $($field:ident: $type:ty),+ $(,)? }) => {
        let _ = |$($field: $type),+| {
            let it = $struct { $($field),+ };
            $(let _: $type = it.$field;)+
        };
    };
}

mod catalog;
mod command;
mod golden;
mod policy;
