//! Kubewarden's two calls: a payload in, a reply out.
//!
//! These use the SDK's types, and none of its helpers. Those quote the payload in their errors, settings
//! included, and cannot carry warnings.

use std::collections::HashMap;

use kubewarden_policy_sdk::request::{KubernetesAdmissionRequest, ValidationRequest};
use kubewarden_policy_sdk::response::ValidationResponse;
use kubewarden_policy_sdk::settings::SettingsValidationResponse;
use serde::Serialize;
use slog::{Logger, error, o, warn};

use super::cluster::{ClusterReader, HostCall};
use crate::budget::Budget;
use crate::date::today;
use crate::engine::judge_in;
use crate::limits::{self, TooLarge};
use crate::message::{self, ReplyText};
use crate::object::{Cluster, Metadata, Object, Request, Unreadable};
use crate::settings::{Regexes, Settings, Unchecked};
use crate::verdict::Verdict;

const ADMITTED: ValidationResponse = ValidationResponse {
    accepted: true,
    message: None,
    code: None,
    mutated_object: None,
    audit_annotations: None,
    warnings: None,
};

/// Answers Kubewarden's `validate_settings` call.
pub fn validate_settings(payload: &[u8]) -> Vec<u8> {
    let message = match str::from_utf8(payload) {
        Ok(json) => Settings::from_json(json).err().map(|errors| errors.to_string()),
        Err(_) => Some("the settings are not UTF-8".to_owned()),
    };
    encode(&SettingsValidationResponse { valid: message.is_none(), message })
}

/// Answers Kubewarden's `validate` call. Whatever the payload, the result is a reply.
pub fn validate(payload: &[u8], host_call: HostCall, log: &Logger) -> Vec<u8> {
    encode(&answer(payload, host_call, log).unwrap_or_else(|message| ValidationResponse {
        accepted: false,
        message: Some(message),
        code: Some(400),
        ..ADMITTED
    }))
}

/// The error is a denial that quotes nothing.
fn answer(payload: &[u8], host_call: HostCall, log: &Logger) -> Result<ValidationResponse, String> {
    limits::check(payload).map_err(|part| match part {
        TooLarge::Request | TooLarge::Tree => part.denial().to_owned(),
        TooLarge::Settings => invalid_settings(log, part.denial()),
    })?;
    let ValidationRequest::<Option<Unchecked>> { settings, request } =
        serde_json::from_slice(payload).map_err(|_| unreadable(Unreadable("a part of its JSON")))?;
    let Some(is_update) = is_update(&request).map_err(unreadable)? else { return Ok(ADMITTED) };
    // The host has had them validated, so only what is needed to apply them is checked again.
    let settings = settings
        .unwrap_or_default()
        .resolve()
        .map_err(|errors| invalid_settings(log, &errors.to_string()))?;
    let mut request = read_request(request, is_update).map_err(unreadable)?;

    let object = &request.object;
    let log = log.new(o!(
        "kind" => object.kind.to_string(),
        "namespace" => request.namespace.to_string(),
        "name" => object.name().to_owned(),
    ));
    let reader = ClusterReader { host_call, log: &log };
    if request.changes_an_id() {
        request.writer = reader.writer(&request);
    }
    let (response, repaired) = judge_with_reads(&settings, &request, &reader);
    // The host removes whatever this object lacks, so it is the request's own JSON, never a typed copy.
    let mutated_object = repaired.map(|metadata| request.object.into_json_with(&metadata));
    Ok(ValidationResponse { mutated_object, ..response })
}

/// None for an operation that is not judged.
fn is_update(request: &KubernetesAdmissionRequest) -> Result<Option<bool>, Unreadable> {
    match request.operation.as_str() {
        "" => Err(Unreadable("operation")),
        "CREATE" => Ok(Some(false)),
        "UPDATE" => Ok(Some(true)),
        _ => Ok(None),
    }
}

fn read_request(admission: KubernetesAdmissionRequest, is_update: bool) -> Result<Request, Unreadable> {
    let KubernetesAdmissionRequest { object, old_object, namespace, user_info, sub_resource, .. } = admission;
    let object = Object::from_value(object)?;
    let mut request = match is_update {
        true => Request::update(object, Object::from_value(old_object).or(Err(Unreadable("oldObject")))?),
        false => Request::create(object),
    };
    if sub_resource == "status" {
        request = request.of_status();
    }
    if !namespace.is_empty() {
        request.namespace = namespace.into();
    }
    request.user.groups = user_info.groups.into_iter().collect();
    Ok(if user_info.username.is_empty() { request } else { request.by(&user_info.username) })
}

/// Judges, and reads from the cluster whatever the verdict lacked, until it lacks nothing that can be had.
/// Returns the reply without its object, and the annotations and labels if they changed.
fn judge_with_reads(
    settings: &Settings,
    request: &Request,
    reader: &ClusterReader,
) -> (ValidationResponse, Option<Metadata>) {
    let (budget, regexes) = (Budget::full(), Regexes::default());
    let today = settings.approvals().first().and_then(|_| today());
    let (mut cluster, mut tried) = (Cluster::unread().on(today), Vec::new());
    loop {
        let verdict = judge_in(&cluster, settings, request, &budget, &regexes);
        let Some(read) = verdict.needs.iter().map(|need| need.read()).find(|read| !tried.contains(read))
        else {
            log_troubles(&verdict, reader.log);
            return (response(&verdict), verdict.into_repaired());
        };
        tried.push(read);
        reader.read(read, settings, request, &mut cluster);
    }
}

fn log_troubles(verdict: &Verdict, log: &Logger) {
    if verdict.was_too_costly() {
        warn!(log, "the work budget ran out, so the object was not judged in full");
    }
    if !verdict.repairs_converged {
        error!(log, "the repairs did not converge; two rules may be undoing each other");
    }
}

fn response(verdict: &Verdict) -> ValidationResponse {
    let ReplyText { denial, warnings, repairs } =
        message::reply_text(verdict.reports(), &verdict.request.namespace, verdict.request.object.name());
    let records = [("repairs", repairs), ("approval", verdict.approval().map(message::approval_record))];
    let records: HashMap<_, _> =
        records.into_iter().filter_map(|(name, text)| Some((name.to_owned(), text?))).collect();
    ValidationResponse {
        accepted: verdict.admitted(),
        message: denial,
        warnings: Some(warnings).filter(|warnings| !warnings.is_empty()),
        audit_annotations: Some(records).filter(|records| !records.is_empty()),
        ..ADMITTED
    }
}

/// The mistakes go to the administrator's log, and the denial to whoever wrote the object.
fn invalid_settings(log: &Logger, mistakes: &str) -> String {
    error!(log, "the policy's settings are invalid"; "mistakes" => mistakes);
    "the policy's settings are invalid; an administrator must correct them".to_owned()
}

fn unreadable(part: Unreadable) -> String {
    format!("cannot read the request: {part}")
}

fn encode(reply: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(reply).unwrap_or_else(|_| {
        br#"{"accepted":false,"valid":false,"message":"cannot write the reply"}"#.to_vec()
    })
}
