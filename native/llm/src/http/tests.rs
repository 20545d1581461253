//! Names and proxies. The resolvers here are stand-ins, so no name is really looked up.

use std::net::SocketAddr;
use std::sync::atomic::AtomicBool;

use ureq::config::Config;
use ureq::unversioned::resolver::ResolvedSocketAddrs;
use ureq::unversioned::transport::NextTimeout;

use super::*;
use crate::dialect::openai::OpenAi;
use crate::scripted::{Response, Server};

#[test]
fn a_host_that_cannot_be_looked_up_is_unreachable() {
    let settings = settings("https://model.invalid/v1");
    let http = Http::on_network(&OpenAi, &settings, &drop, |_| None, OnlyLoopback).unwrap();

    let failure = http.probe(&settings, Halt { cancel: &AtomicBool::new(false), deadline: None }).unwrap_err();

    assert!(matches!(&failure, Failure::Unreachable(why) if why == "model.invalid: host not found"), "{failure:?}");
}

#[test]
fn plain_http_goes_to_the_proxy_with_its_whole_address_and_asks_for_no_tunnel() {
    let proxy = Server::answering(|_| Response::text("ok"));
    let address = proxy.url().replace("//", "//me:hush@");
    let variable = |name: &str| (name == "HTTP_PROXY").then(|| address.clone());
    let settings = settings("http://gpu.invalid:8000/v1");
    let http = Http::on_network(&OpenAi, &settings, &drop, variable, OnlyLoopback).unwrap();
    let [subject, step, system] = ["A", "plan", ""].map(str::to_owned);
    let prompt = Prompt { subject, step, system, text: "Hi".to_owned(), temperature: 0.0, cache_text: None };

    for _ in 0..2 {
        let halt = Halt { cancel: &AtomicBool::new(false), deadline: None };
        assert_eq!(http.attempt(&settings, &prompt, halt, &drop).unwrap().text, "ok");
    }

    let call = &proxy.calls()[1];
    assert_eq!(call.path, "http://gpu.invalid:8000/v1/chat/completions");
    assert_eq!(call.headers["host"], "gpu.invalid:8000");
    assert_eq!(call.headers["proxy-authorization"], "Basic bWU6aHVzaA==");
    assert!(!call.headers.contains_key("authorization"));
    assert_eq!(call.last_message(), "Hi");
}

fn settings(url: &str) -> Settings {
    Settings { url: Some(url.to_owned()), timeout: Duration::from_secs(300), ..Settings::default() }
}

/// Fails for any name, with the kind of error that the system's resolver gives.
#[derive(Debug)]
struct OnlyLoopback;

impl Resolver for OnlyLoopback {
    fn resolve(&self, uri: &Uri, _: &Config, _: NextTimeout) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let address = proxy::host_and_port(uri).parse::<SocketAddr>().ok().filter(|it| it.ip().is_loopback());
        let mut addresses = self.empty();
        addresses.push(address.ok_or_else(|| io::Error::other("failed to lookup address information"))?);
        Ok(addresses)
    }
}
