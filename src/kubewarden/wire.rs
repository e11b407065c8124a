//! Kubewarden's JSON: payloads in, replies out.

use std::mem;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::reads::{HostCall, Reader};
use crate::budget::Budget;
use crate::json::{Members, parse};
use crate::judge::judge_in;
use crate::message::{self, Digest};
use crate::object::{Cluster, Document, Object, Patched, Request, Unreadable, User};
use crate::settings::{MAX_SETTINGS_BYTES, Read, Regexes, Settings, Unchecked};
use crate::text::Text;
use crate::verdict::Verdict;

const MAX_REQUEST_BYTES: usize = 4 << 20;
const TOO_LARGE: &str = "the request is larger than 4 MiB";
const BAD_SETTINGS: &str = "the policy's settings are invalid; an administrator must correct them";

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Payload<'a> {
    request: Admission<'a>,
    settings: Option<Unchecked<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Admission<'a> {
    operation: Text<'a>,
    namespace: Option<Text<'a>>,
    user_info: Option<User<'a>>,
    object: Option<Document<'a>>,
    old_object: Option<Document<'a>>,
}

/// The SDK's reply type needs the object as a JSON tree, which costs more than all the rest.
#[derive(Default, Serialize)]
struct Reply<'a> {
    accepted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mutated_object: Option<Patched<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    audit_annotations: Option<Audit>,
}

#[derive(Serialize)]
struct Audit {
    repairs: String,
}

/// Answers Kubewarden's `validate` call. Whatever the payload, the result is a reply. Reads of the cluster fail.
pub fn validate(payload: &[u8]) -> Vec<u8> {
    validate_with(payload, &|_, _| Err("a cluster is not initialized".to_owned()))
}

/// Likewise, with the host's `kubernetes` calls: from an operation and its JSON to the answer or an error's text.
pub fn validate_with(payload: &[u8], host_call: HostCall) -> Vec<u8> {
    validate_and(Cleanup::Free, payload, host_call)
}

/// What becomes of the settings and the request once there is a reply.
#[derive(Clone, Copy, PartialEq)]
pub enum Cleanup {
    Free,
    Skip,
}

pub fn validate_and(cleanup: Cleanup, payload: &[u8], host_call: HostCall) -> Vec<u8> {
    answer(payload, host_call, cleanup).unwrap_or_else(|message| {
        encode(&Reply { message: Some(message), code: Some(400), ..Reply::default() }, 0)
    })
}

/// Answers Kubewarden's `validate_settings` call.
pub fn validate_settings(payload: &[u8]) -> Vec<u8> {
    #[derive(Serialize)]
    struct SettingsReply {
        valid: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        message: Option<String>,
    }

    let message = match str::from_utf8(payload) {
        Ok(json) => Settings::from_json(json).err().map(|errors| errors.to_string()),
        Err(_) => Some("the settings are not UTF-8".to_owned()),
    };
    encode(&SettingsReply { valid: message.is_none(), message }, 0)
}

fn answer(payload: &[u8], host_call: HostCall, cleanup: Cleanup) -> Result<Vec<u8>, String> {
    let pass = || Ok(encode(&Reply { accepted: true, ..Reply::default() }, 0));
    let json = within_limits(payload)?;
    let Ok(Payload { request, settings }) = serde_json::from_str(json) else {
        return if is_other_operation(json) { pass() } else { Err(malformed()) };
    };
    let is_update = match &*request.operation {
        "CREATE" => false,
        "UPDATE" => true,
        _ => return pass(),
    };
    // The host has had them validated, so only what is needed to apply them is checked again.
    let settings = settings.unwrap_or_default().resolve().or(Err(BAD_SETTINGS))?;
    let user = request.user_info.unwrap_or_default();

    let object = |document: Option<_>, part, like| {
        document.ok_or(Unreadable(part)).and_then(|document| Object::read(document, like)).map_err(unreadable)
    };
    let submitted = object(request.object, "object", None)?;
    let stored = is_update.then(|| object(request.old_object, "oldObject", Some(&submitted))).transpose()?;
    let request = Request::of_admission(submitted, stored, request.namespace, user);

    let reply = judge_with_reads(&settings, &request, host_call, payload.len());
    if cleanup == Cleanup::Skip {
        mem::forget(settings);
        mem::forget(request);
    }
    Ok(reply)
}

fn judge_with_reads(
    settings: &Settings,
    request: &Request,
    host_call: HostCall,
    payload_bytes: usize,
) -> Vec<u8> {
    let (reader, budget, regexes) = (Reader::new(host_call), Budget::full(), Regexes::default());
    let mut cluster = Cluster::unread();
    loop {
        let verdict = judge_in(Some(&cluster), settings, request, &budget, &regexes);
        match verdict.needs.iter().map(|need| need.read()).find(|read| !reader.has_tried(*read)) {
            None => return reply(&verdict, payload_bytes),
            Some(Read::Namespace) => reader.read_namespace(&request.namespace, &mut cluster),
            Some(Read::Services) => reader.read_services(settings, &mut cluster),
        }
    }
}

fn reply(verdict: &Verdict, payload_bytes: usize) -> Vec<u8> {
    let Digest { denial, warnings, repairs } =
        message::digest(verdict.reports(), &verdict.request.namespace, &verdict.request.object.name);
    let mutated_object = verdict.patched();
    let room = if mutated_object.is_some() { payload_bytes + 1024 } else { 0 };
    let reply = Reply {
        accepted: verdict.admitted(),
        message: denial,
        code: None,
        mutated_object,
        warnings,
        audit_annotations: repairs.map(|repairs| Audit { repairs }),
    };
    encode(&reply, room)
}

/// Whether the operation is one to pass, whatever its objects are.
fn is_other_operation(json: &str) -> bool {
    let operation = || {
        let request: Members<&RawValue> =
            parse(serde_json::from_str::<Members<_>>(json).ok()?.get("request")).ok()?;
        parse::<Option<Text>>(request.get("operation")).ok()?
    };
    operation().is_some_and(|operation| !["CREATE", "UPDATE"].contains(&&*operation))
}

fn within_limits(payload: &[u8]) -> Result<&str, String> {
    if payload.len() > MAX_REQUEST_BYTES + MAX_SETTINGS_BYTES + 64 {
        return Err(TOO_LARGE.to_owned());
    }
    let json = simdutf8::basic::from_utf8(payload).map_err(|_| malformed())?;
    if json.len() > MAX_SETTINGS_BYTES {
        let parts: Members<&RawValue> = serde_json::from_str(json).map_err(|_| malformed())?;
        let size = |name| parts.get(name).map_or(0, |part| part.get().len());
        if size("request") > MAX_REQUEST_BYTES {
            return Err(TOO_LARGE.to_owned());
        }
        if size("settings") > MAX_SETTINGS_BYTES {
            return Err(BAD_SETTINGS.to_owned());
        }
    }
    Ok(json)
}

fn malformed() -> String {
    unreadable(Unreadable("a part of its JSON"))
}

fn unreadable(part: Unreadable) -> String {
    format!("cannot read the request: {part}")
}

fn encode(reply: &impl Serialize, room: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(room.max(32));
    match serde_json::to_writer(&mut bytes, reply) {
        Ok(()) => bytes,
        Err(_) => br#"{"accepted":false,"valid":false,"message":"cannot write the reply"}"#.to_vec(),
    }
}
