//! Chooses a proxy as curl would. ureq's own choice ignores the scheme, and sends loopback calls to the proxy.

use std::net::IpAddr;

use ureq::http::Uri;
use ureq::{Proxy, ProxyProtocol};

pub(crate) fn choose(url: &Uri, variable: impl Fn(&str) -> Option<String>) -> Result<Option<Proxy>, String> {
    let either_case = |name: &str| {
        let set = |name: &str| variable(name).filter(|value| !value.trim().is_empty());
        set(&name.to_ascii_lowercase()).or_else(|| set(name))
    };
    if is_loopback(url) || either_case("NO_PROXY").is_some_and(|list| list.split(',').any(|it| covers(it, url))) {
        return Ok(None);
    }
    let own = if url.scheme_str() == Some("https") { "HTTPS_PROXY" } else { "HTTP_PROXY" };
    let Some((name, address)) = [own, "ALL_PROXY"].into_iter().find_map(|name| Some((name, either_case(name)?))) else {
        return Ok(None);
    };
    match Proxy::new(address.trim()) {
        Ok(proxy) if matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https) => Ok(Some(proxy)),
        // The address may hold a password, so it is not shown.
        _ => Err(format!("{name} is not the address of an HTTP proxy. Correct it, or add {} to NO_PROXY.", host(url))),
    }
}

pub(crate) fn is_loopback(url: &Uri) -> bool {
    let host = host(url);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback() || ip.is_unspecified())
}

/// The host and port of an address, without a user name and password.
pub(crate) fn host_and_port(url: &Uri) -> &str {
    url.authority().map_or("", |it| it.as_str().rsplit('@').next().unwrap_or_default())
}

fn host(url: &Uri) -> String {
    url.host().unwrap_or_default().trim_matches(['[', ']']).to_ascii_lowercase()
}

fn covers(entry: &str, url: &Uri) -> bool {
    let (entry, host) = (entry.trim().to_ascii_lowercase(), host(url));
    if let Some((network, bits)) = entry.split_once('/') {
        return in_network(&host, network, bits).unwrap_or(false);
    }
    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
    let domain = entry.strip_suffix(&port).unwrap_or(&entry).trim_start_matches(['*', '.']);
    entry == "*" || host == domain || (!domain.is_empty() && host.ends_with(&format!(".{domain}")))
}

fn in_network(host: &str, network: &str, bits: &str) -> Option<bool> {
    let (difference, width) = match (host.parse().ok()?, network.parse().ok()?) {
        (IpAddr::V4(a), IpAddr::V4(b)) => (u128::from(a.to_bits() ^ b.to_bits()), 32_u32),
        (IpAddr::V6(a), IpAddr::V6(b)) => (a.to_bits() ^ b.to_bits(), 128),
        _ => return None,
    };
    Some(difference.checked_shr(width.checked_sub(bits.parse().ok()?)?).unwrap_or(0) == 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(url: &str, variables: &[(&str, &str)]) -> Result<Option<String>, String> {
        let variable = |name: &str| variables.iter().find(|it| it.0 == name).map(|it| it.1.to_owned());
        Ok(choose(&url.parse().unwrap(), variable)?.map(|proxy| proxy.host().to_owned()))
    }

    #[test]
    fn the_scheme_picks_the_variable() {
        let variables = [("HTTPS_PROXY", "secure.test:1"), ("all_proxy", "http://any.test")];

        assert_eq!(chosen("https://model.test", &variables).unwrap().unwrap(), "secure.test");
        assert_eq!(chosen("http://model.test", &variables).unwrap().unwrap(), "any.test");
        assert_eq!(chosen("http://model.test", &variables[..1]), Ok(None));
    }

    #[test]
    fn loopback_and_what_no_proxy_lists_go_direct() {
        let variables = [("ALL_PROXY", "proxy.test"), ("NO_PROXY", "a.test, .B.test,c.test:81,192.0.2.0/25")];
        let is_direct = |host: &str| chosen(&format!("http://{host}/v1"), &variables).unwrap().is_none();

        for host in ["localhost:1", "127.0.0.2", "[::1]:1", "a.test", "x.a.test", "b.test:8", "c.test:81", "192.0.2.9"]
        {
            assert!(is_direct(host), "{host}");
        }
        for host in ["xa.test", "c.test:82", "192.0.2.200"] {
            assert!(!is_direct(host), "{host}");
        }
    }

    #[test]
    fn a_proxy_that_cannot_be_used_is_an_error_without_its_password() {
        let error = chosen("https://model.test", &[("ALL_PROXY", "socks5://me:hush@proxy.test")]).unwrap_err();

        assert_eq!(error, "ALL_PROXY is not the address of an HTTP proxy. Correct it, or add model.test to NO_PROXY.");
    }
}
