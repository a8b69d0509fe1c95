//! Keeps a public server from sending beleg to a private one.
//!
//! A page on the internet could otherwise redirect to a router, an intranet or a cloud's metadata
//! service, and have its answer saved into a repository. The user may name such a server directly.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use diagnostic::{Diagnostic, Result};

const HINT: &str = "if you trust the target, give its own address to `beleg add`";

/// The hosts of one download, from the first to the last redirect.
#[derive(Default)]
pub(super) struct Route {
    has_been_public: bool,
}

impl Route {
    /// Takes the next host, given by all its addresses, unless the rule forbids it. A host without
    /// addresses is one that only a proxy can find. It may be public or private, so it must be the
    /// first host.
    pub(super) fn go_to(&mut self, addresses: &[IpAddr]) -> Result<()> {
        if self.has_been_public && addresses.is_empty() {
            let message = "it redirects to a host whose address beleg cannot look up";
            return Err(Diagnostic::error("private-redirect", message).with_hint(HINT));
        }
        let public = addresses
            .iter()
            .filter(|address| is_public(**address))
            .count();
        if self.has_been_public && public < addresses.len() {
            let message = "it redirects from a public address to a private one";
            return Err(Diagnostic::error("private-redirect", message).with_hint(HINT));
        }
        self.has_been_public |= public > 0 || addresses.is_empty();
        Ok(())
    }
}

fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

/// Goes by IANA's registry of special-purpose addresses.
fn is_public_v4(address: Ipv4Addr) -> bool {
    let is_reserved = matches!(
        address.octets(),
        // This network, carriers' shared range, protocol assignments and benchmarks.
        [0, ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18..=19, ..]
        // Multicast, future use and broadcast.
        | [224..=255, ..]
    );
    !(is_reserved || address.is_loopback() || address.is_private() || address.is_link_local())
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    let embedded = |high: u16, low: u16| Ipv4Addr::from(u32::from(high) << 16 | u32::from(low));
    match address.segments() {
        // Mapped addresses, NAT64 and 6to4 lead to the IPv4 address inside them.
        [0, 0, 0, 0, 0, 0xffff, high, low]
        | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
        | [0x2002, high, low, ..] => is_public_v4(embedded(high, low)),
        // Only 2000::/3 is routed on the internet.
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a download may pass these hosts in turn. No connection is made.
    fn is_allowed(hosts: &[&str]) -> bool {
        let mut route = Route::default();
        hosts.iter().all(|host| {
            let addresses: Vec<IpAddr> = host
                .split_whitespace()
                .map(|it| it.parse().unwrap())
                .collect();
            route.go_to(&addresses).is_ok()
        })
    }

    const PUBLIC: &str = "203.0.113.7";

    #[test]
    fn no_public_host_leads_to_a_private_one() {
        for private in [
            "127.0.0.1",
            "10.1.2.3",
            "172.16.0.1",
            "192.168.1.1",
            "169.254.0.1",
            "100.64.0.1",
            "0.0.0.0",
            "::1",
            "::",
            "fd00::1",
            "fe80::1",
            "::ffff:10.0.0.1",
            "64:ff9b::7f00:1",
            "2002:c0a8:101::",
            "203.0.113.8 10.0.0.1",
        ] {
            assert!(!is_allowed(&[PUBLIC, private]), "{private}");
            assert!(!is_allowed(&["10.0.0.2", PUBLIC, private]), "{private}");
            assert!(!is_allowed(&["", private]), "{private}");
        }
    }

    #[test]
    fn other_routes_are_allowed_if_each_host_is_known() {
        assert!(!is_allowed(&[PUBLIC, ""]));
        assert!(is_allowed(&[
            "127.0.0.1",
            "10.0.0.1",
            PUBLIC,
            "2001:db8::1",
            "172.32.0.1"
        ]));
    }
}
