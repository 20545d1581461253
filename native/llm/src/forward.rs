//! Sends plain HTTP through a proxy. The library ureq always asks for a tunnel, which the Squid proxy by default gives
//! only to port 443. So the request goes to the proxy itself and names the server's whole address, as curl's does.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ureq::http::{HeaderMap, HeaderValue, Uri, header};
use ureq::unversioned::transport::{Buffers, ConnectionDetails, Connector, NextTimeout, Transport};
use ureq::{Error, Proxy, ProxyProtocol};

use crate::proxy::host_and_port;

const METHOD: &[u8] = b"POST ";

/// Puts the server's address before the path in the first request of each connection.
#[derive(Debug)]
pub(crate) struct Forward {
    origin: String,
}

impl Forward {
    /// Returns the connector and the address to post to, and adds the headers that the proxy needs.
    pub fn new(url: &Uri, proxy: &Proxy, headers: &mut HeaderMap) -> Option<(Forward, Uri)> {
        let server = host_and_port(url);
        headers.entry(header::HOST).or_insert(HeaderValue::from_str(server).ok()?);
        if let Some(user) = proxy.username() {
            let credentials = BASE64_STANDARD.encode(format!("{user}:{}", proxy.password().unwrap_or_default()));
            let mut value = HeaderValue::from_str(&format!("Basic {credentials}")).ok()?;
            value.set_sensitive(true);
            headers.insert(header::PROXY_AUTHORIZATION, value);
        }
        let scheme = if proxy.protocol() == ProxyProtocol::Https { "https" } else { "http" };
        // Keep any `user:password@` in the address, from which ureq makes the server's `Authorization` header.
        let user = url.authority()?.as_str().strip_suffix(server)?;
        let to_proxy = format!("{scheme}://{user}{}:{}{}", proxy.host(), proxy.port(), url.path_and_query()?);
        Some((Forward { origin: format!("http://{server}") }, to_proxy.parse().ok()?))
    }
}

impl<In: Transport> Connector<In> for Forward {
    type Out = Forwarding<In>;

    fn connect(&self, _: &ConnectionDetails, chained: Option<In>) -> Result<Option<Self::Out>, Error> {
        Ok(chained.map(|inner| Forwarding { inner, origin: Some(self.origin.clone()) }))
    }
}

#[derive(Debug)]
pub(crate) struct Forwarding<T> {
    inner: T,
    /// The server's address, until it has been sent.
    origin: Option<String>,
}

impl<T: Transport> Transport for Forwarding<T> {
    fn buffers(&mut self) -> &mut dyn Buffers {
        self.inner.buffers()
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        let Some(origin) = self.origin.take() else { return self.inner.transmit_output(amount, timeout) };
        let output = self.inner.buffers().output();
        let (head, room) = ([METHOD, origin.as_bytes(), &output[METHOD.len()..amount]].concat(), output.len());
        for part in head.chunks(room) {
            self.inner.buffers().output()[..part.len()].copy_from_slice(part);
            self.inner.transmit_output(part.len(), timeout)?;
        }
        Ok(())
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        self.inner.await_input(timeout)
    }

    /// Reports a used connection as closed, because a second request on it would lack the server's address.
    fn is_open(&mut self) -> bool {
        self.origin.is_some() && self.inner.is_open()
    }

    fn is_tls(&self) -> bool {
        self.inner.is_tls()
    }
}
