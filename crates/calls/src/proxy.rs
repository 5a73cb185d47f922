//! Chooses the proxy for an address as curl does. The HTTP client would take any proxy for any address.

use std::net::IpAddr;

use ipnet::IpNet;
use ureq::http::Uri;
use ureq::{Proxy, ProxyProtocol};

/// The error names the variable and not its value, which may hold a password.
pub fn proxy_for(address: &Uri) -> Result<Option<Proxy>, String> {
    // A web server sets `HTTP_PROXY` from a header of its caller's, so only the lower-case name counts.
    let own: &[&str] =
        if address.scheme_str() == Some("https") { &["https_proxy", "HTTPS_PROXY"] } else { &["http_proxy"] };
    let Some((name, value)) = first_set(own).or_else(|| first_set(&["all_proxy", "ALL_PROXY"])) else {
        return Ok(None);
    };
    let (_, exceptions) = first_set(&["no_proxy", "NO_PROXY"]).unwrap_or_default();
    if exceptions.split([',', ' ', '\t', '\n']).any(|entry| covers(entry, address.host().unwrap_or_default()))
    {
        return Ok(None);
    }
    let is_usable = |proxy: &Proxy| matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https);
    let proxy = Proxy::new(value.trim()).ok().filter(is_usable).map(Some);
    proxy.ok_or_else(|| {
        format!("`{name}` is no `http://` or `https://` proxy; mend it, or list the host in `NO_PROXY`")
    })
}

fn first_set<'a>(names: &[&'a str]) -> Option<(&'a str, String)> {
    names.iter().find_map(|&name| Some((name, std::env::var(name).ok().filter(|value| !value.is_empty())?)))
}

/// An entry is `*`, an address, a range of addresses, or a domain with all that is under it.
fn covers(entry: &str, host: &str) -> bool {
    let bare =
        |name: &str| name.trim_start_matches('*').trim_matches('.').replace(['[', ']'], "").to_lowercase();
    let (name, host) = (bare(entry), bare(host));
    match host.parse::<IpAddr>() {
        _ if name.is_empty() => entry == "*",
        Ok(address) => {
            name.parse() == Ok(address) || name.parse::<IpNet>().is_ok_and(|it| it.contains(&address))
        }
        Err(_) => host == name || host.ends_with(&format!(".{name}")),
    }
}

#[cfg(test)]
mod tests {
    use super::covers;

    #[test]
    fn an_entry_covers_a_domain_or_a_range_and_no_lookalike() {
        for (entry, host) in [
            ("corp.example", "LLM.corp.example"),
            (".corp.example", "corp.example."),
            ("*.corp.example", "llm.corp.example"),
            ("10.0.0.0/8", "10.20.30.40"),
            ("::1", "[0:0::1]"),
            ("fd00::/8", "[fd12::7]"),
        ] {
            assert!(covers(entry, host), "{entry}");
        }
        for (entry, host) in [
            ("corp.example", "notcorp.example"),
            ("0.1", "10.0.0.1"),
            ("10.0.0.0/24", "10.0.1.1"),
            ("", "a."),
        ] {
            assert!(!covers(entry, host), "{entry}");
        }
    }
}
