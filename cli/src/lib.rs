//! service-annotations
