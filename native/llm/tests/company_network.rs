//! A company's certificate authority and proxy. It sets environment variables, so it has a process to itself.
#![cfg(target_os = "linux")]

use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;
use std::{env, fs, thread};

use mockless_llm::scripted::{Response, Server, serve};
use mockless_llm::{Client, Prompt, Settings};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

fn authority(name: &str) -> CertifiedIssuer<'static, KeyPair> {
    let mut params = CertificateParams::default();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params.distinguished_name.push(DnType::CommonName, name);
    CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap()
}

fn server_signed_by(authority: &CertifiedIssuer<'_, KeyPair>) -> String {
    let key = KeyPair::generate().unwrap();
    let certificate = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap().signed_by(&key, authority).unwrap();
    let key = PrivatePkcs8KeyDer::from(key.serialize_der()).into();
    #[expect(deprecated, reason = "it picks the one provider that is compiled in")]
    let config = ServerConfig::builder().with_no_client_auth().with_single_cert(vec![certificate.into()], key);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        let connection = ServerConnection::new(Arc::new(config.unwrap())).unwrap();
        serve(StreamOwned::new(connection, listener.accept()?.0), &|_| Response::text("ok"))
    });
    url
}

#[test]
fn the_systems_authorities_are_trusted_and_loopback_passes_by_the_proxy() {
    let dir = tempfile::tempdir().unwrap();
    let (ours, proxy) = (authority("Ours"), Server::script([]));
    fs::write(dir.path().join("ours.pem"), ours.pem()).unwrap();
    // SAFETY: the only other thread waits for a connection, and reads no variable.
    unsafe {
        env::set_var("SSL_CERT_FILE", dir.path().join("ours.pem"));
        env::set_var("https_proxy", proxy.url());
        env::remove_var("no_proxy");
        env::remove_var("NO_PROXY");
    }
    let ask = |url: String| {
        let (timeout, transcript_dir) = (Duration::from_secs(300), dir.path().to_owned());
        let settings = Settings { url: Some(url), timeout, transcript_dir, ..Settings::default() };
        let [subject, step, system] = ["A", "plan", ""].map(str::to_owned);
        let prompt = Prompt { subject, step, system, text: "Hi".to_owned(), temperature: 0.0, cache_text: None };
        Client::new(settings, &AtomicBool::new(false), drop).unwrap().ask(&prompt)
    };

    assert_eq!(ask(server_signed_by(&ours)).unwrap().text, "ok");
    let error = ask(server_signed_by(&authority("Theirs"))).unwrap_err().to_string();
    assert!(error.contains("UnknownIssuer") && error.contains("trust store"), "{error}");
    assert!(proxy.calls().is_empty());
}
