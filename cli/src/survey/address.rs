//! Whether an address, or a range of them, is private.

use std::net::IpAddr;

use ipnet::IpNet;
use service_annotations_catalog::{Site, ip};

/// None if the address does not tell. Of host names, only those of AWS's Classic and Application Load Balancers do.
pub fn is_private(address: &str, site: &Site) -> Option<bool> {
    match ip::parse(address) {
        Some(ip) => (!ip.is_unspecified()).then(|| site.is_private(ip) || is_local(ip)),
        None => address.ends_with(".elb.amazonaws.com").then(|| address.starts_with("internal-")),
    }
}

/// A cluster on a laptop hands these out.
fn is_local(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(it) => it.is_loopback() || it.is_link_local(),
        IpAddr::V6(it) => it.is_loopback() || it.is_unicast_link_local(),
    }
}

/// Whether all of a CIDR, an address or `first-last` lies in one private range. None if it cannot be read.
pub fn is_private_range(range: &str, site: &Site) -> Option<bool> {
    let (first, last) = match range.trim().parse::<IpNet>() {
        Ok(cidr) => (cidr.network(), cidr.broadcast()),
        Err(_) => {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            (ip::parse(first)?, ip::parse(last)?)
        }
    };
    let mut private = ip::PRIVATE.iter().chain(&site.private_ranges);
    // kube-vip takes this address for a request to use DHCP.
    (!last.is_unspecified()).then(|| private.any(|it| it.contains(&first) && it.contains(&last)))
}

#[test]
fn a_range_is_private_only_as_a_whole() {
    for (range, expected) in [
        ("10.1.0.0/16", Some(true)),
        ("10.0.0.0/7", Some(false)),
        ("192.168.1.10 - 192.168.1.20", Some(true)),
        ("10.0.0.1-192.168.0.1", Some(false)),
        ("fd00::/64", Some(true)),
        ("203.0.113.7", Some(false)),
        ("0.0.0.0/32", None),
        ("lan", None),
    ] {
        assert_eq!(is_private_range(range, &Site::default()), expected, "{range}");
    }
}
