//! Decides which annotations and labels may appear on which Service roles.
//!
//! [`Settings`] name *roles* and list *rules*. A [`Request`] carries an [`Object`] and, on an update,
//! its stored form. [`judge`] works out the object's roles, collects the *findings* of the rules and
//! the built-in checks, repairs those that it safely can, and returns a [`Verdict`].
//!
//! ```
//! use service_annotations_policy::{Object, Request, Settings, judge};
//!
//! let settings = Settings::from_json(r#"{"rules": [{"name": "tidy", "annotations": {"strip": ["debug-*"]}}]}"#)?;
//! let service = r#"{"apiVersion": "v1", "kind": "Service", "metadata": {"annotations": {"debug-a": "1"}}}"#;
//! let request = Request::create(Object::from_json(service)?);
//!
//! let verdict = judge(&settings, &request);
//! assert!(verdict.admitted());
//! assert_eq!(verdict.reports()[0].to_string(), "rule tidy (ClusterIP): stripped annotation debug-a");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The engine does no I/O. [`validate`] and [`validate_settings`] wrap it in Kubewarden's JSON.

mod engine;
mod entries;
#[allow(dead_code, unused_imports)]
mod exposure;
#[cfg(target_os = "wasi")]
mod guest;
mod json;
mod message;
mod meter;
mod object;
mod pattern;
mod request;
mod settings;
mod sort;
mod text;
mod verdict;
mod wire;

pub use engine::judge;
pub use entries::Field;
pub use object::{Object, Unreadable};
pub use request::Request;
pub use settings::{Settings, SettingsError, SettingsErrors, Step};
pub use verdict::{Change, Outcome, Report, Verdict};
pub use wire::{validate, validate_settings};

/// The prefix of the annotations in which the policy keeps its own notes.
const OWN_PREFIX: &str = "service-annotations-policy/";
