//! A report as one web page. Its scripts draw the data, and make every name a text node.

use std::io::{self, Write};

use serde_json::{Value as Json, json};

use super::{sentences, words};
use crate::report::{ApprovalUse, ClusterReport, EntranceExposure};

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
/// They share one scope, in this order.
const SCRIPTS: [&str; 5] = [
    include_str!("dom.js"),
    include_str!("tree.js"),
    include_str!("map.js"),
    include_str!("tables.js"),
    include_str!("page.js"),
];

/// Writes the whole page.
pub fn write(out: &mut dyn Write, report: &ClusterReport) -> io::Result<()> {
    let data = json!({
        "cluster": report.cluster,
        "today": report.today,
        "sentences": sentences::of(report),
        "problems": words::problems(report),
        "entrances": report.not_private().map(entrance).collect::<Vec<_>>(),
        "approvals": report.approvals.iter().map(|it| approval(it, report)).collect::<Vec<_>>(),
    });
    // Only `<` can end a script element, and in JSON it occurs only inside strings.
    let data = data.to_string().replace('<', "\\u003c");
    let code = format!(
        "<style>\n{STYLE}</style>\n<script id=\"report\" type=\"application/json\">{data}</script>\n\
         <script type=\"module\">\n{}</script>",
        SCRIPTS.concat()
    );
    out.write_all(PAGE.replacen("<!-- style, data and scripts -->", &code, 1).as_bytes())
}

fn entrance(entrance: &EntranceExposure) -> Json {
    json!({
        "title": entrance.object.to_string(),
        "kind": entrance.object.kind,
        "namespace": entrance.object.namespace,
        "name": entrance.object.name,
        "level": entrance.level,
        "reason": entrance.reason,
        "classes": entrance.classes,
        "hosts": entrance.hosts,
        "addresses": entrance.addresses,
        "through": entrance.through,
        "leadsTo": entrance.leads_to,
        "state": entrance.approval_state,
        "lacksApproval": entrance.approval_state.is_lacking(),
        "owner": entrance.approval.as_ref().map(|it| &it.owner),
        "approval": words::approval(entrance),
    })
}

fn approval(ApprovalUse { approval, covers, concerns }: &ApprovalUse, report: &ClusterReport) -> Json {
    json!({
        "title": words::covered(approval),
        "namespace": approval.namespace,
        "upTo": approval.up_to,
        "owner": approval.owner,
        "reason": approval.reason,
        "until": words::end(approval),
        "covers": covers,
        "concerns": concerns.iter().map(|it| words::concern(*it, report)).collect::<Vec<_>>(),
    })
}
