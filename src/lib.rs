//! Decides which annotations and labels may appear on which Service roles.
//!
//! [`Settings`] name *roles* and list *rules*. A [`Request`] carries an [`Object`] and, on an update,
//! its stored form. [`judge`] works out the object's roles, collects the *findings* of the rules and
//! the built-in checks, repairs those that it safely can, and returns a [`Verdict`].
//!
//! ```
//! use service_annotations_policy::{Cluster, Object, Request, Settings, judge};
//!
//! let settings = Settings::from_json(r#"{"rules": [{"name": "tidy", "annotations": {"strip": ["debug-*"]}}]}"#)?;
//! let service = r#"{"apiVersion": "v1", "kind": "Service", "metadata": {"annotations": {"debug-a": "1"}}}"#;
//! let request = Request::create(Object::from_json(service)?);
//!
//! let cluster = Cluster::default();
//! let verdict = judge(&settings, &request, &cluster);
//! assert!(verdict.admitted());
//! assert_eq!(verdict.reports()[0].to_string(), "the policy removed annotation debug-a. [rule tidy]");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The engine does no I/O: it is told what is known of the [`Cluster`], and a verdict says what it
//! [lacked](Verdict::lacks). The feature `kubewarden` wraps it in the entry points of a policy module.

// Some of the engine serves only the module's entry points.
#![cfg_attr(not(feature = "kubewarden"), allow(dead_code, unused_imports))]

mod budget;
mod checks;
mod context;
mod date;
mod engine;
mod exposure;
mod fallible;
mod finding;
mod inspect;
mod keys;
#[cfg(feature = "kubewarden")]
mod kubewarden;
mod limits;
mod message;
mod object;

mod escape;
mod roles;
mod rules;
mod settings;

mod safeguards;
mod state;
mod verdict;

pub use date::{Date, parse_date, today};
pub use engine::judge;
pub use exposure::Level;
pub use keys::Field;
#[cfg(feature = "kubewarden")]
pub use kubewarden::{validate_settings, validate_with};
pub use limits::denial_for_size;
pub use object::{Cluster, Object, Request, Unreadable, has_placeholder};

pub use settings::{
    Advice, Approvable, Approval, Concern, MAX_SETTINGS_BYTES, Read, Settings, SettingsError, SettingsErrors,
    Standing, Step,
};
pub use verdict::{Change, Exposure, Location, Outcome, Report, Verdict};
