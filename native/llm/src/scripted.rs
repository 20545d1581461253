//! A server on loopback that plays a model, for tests.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

use crate::lock;

pub struct Server {
    address: SocketAddr,
    calls: Arc<Mutex<Vec<Call>>>,
    closed: Arc<AtomicBool>,
}

#[derive(Clone, Debug)]
pub struct Call {
    /// The path, with its query.
    pub path: String,
    /// The headers, by their names in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: Value,
}

#[derive(Clone, Debug)]
pub struct Response {
    status: u16,
    headers: Vec<(String, String)>,
    content: Content,
    cut_short: bool,
    usage: Option<(u64, u64)>,
}

#[derive(Clone, Debug)]
enum Content {
    Text(String),
    Raw(String),
    Silence,
    HangUp,
}

impl Server {
    /// Starts a server that answers each call with `answer`, on a thread of its own.
    pub fn answering(answer: impl Fn(&Call) -> Response + Send + Sync + 'static) -> Server {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("a free port");
        let address = listener.local_addr().expect("a bound address");
        let server = Server { address, calls: Arc::default(), closed: Arc::default() };
        let (calls, closed) = (Arc::clone(&server.calls), Arc::clone(&server.closed));
        let answer = Arc::new(move |call: &Call| {
            lock(&calls).push(call.clone());
            answer(call)
        });
        thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| !closed.load(Ordering::SeqCst)) {
                let answer = Arc::clone(&answer);
                thread::spawn(move || serve(stream, &*answer));
            }
        });
        server
    }

    /// Gives the responses in order, and a 400 after the last.
    pub fn script(responses: impl IntoIterator<Item = Response>) -> Server {
        let left = Mutex::new(responses.into_iter().collect::<VecDeque<_>>());
        Server::answering(move |_| {
            lock(&left).pop_front().unwrap_or_else(|| Response::status(400, "script has run out"))
        })
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn calls(&self) -> Vec<Call> {
        lock(&self.calls).clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.closed.store(true, Ordering::SeqCst);
        // Connect once, so that the listener wakes and sees that it is closed.
        let _ = TcpStream::connect(self.address);
    }
}

impl Call {
    /// Returns the system text and all messages of the call, joined into one text.
    pub fn prompt(&self) -> String {
        let messages = self.body["messages"].as_array().into_iter().flatten().map(|message| &message["content"]);
        [&self.body["system"]].into_iter().chain(messages).filter_map(Value::as_str).collect::<Vec<_>>().join("\n\n")
    }

    pub fn last_message(&self) -> &str {
        let last = self.body["messages"].as_array().and_then(|messages| messages.last());
        last.and_then(|message| message["content"].as_str()).unwrap_or_default()
    }
}

impl Response {
    /// A model's reply, in the protocol that the request's path implies. Its usage counts three bytes as a token.
    pub fn text(text: impl Into<String>) -> Response {
        Response::new(200, Content::Text(text.into()))
    }

    pub fn status(status: u16, body: impl Into<String>) -> Response {
        Response::new(status, Content::Raw(body.into()))
    }

    pub fn overflow() -> Response {
        Response::status(400, r#"{"error":{"message":"Too many tokens.","code":"context_length_exceeded"}}"#)
    }

    /// Keeps the connection open until the client gives up.
    pub fn silence() -> Response {
        Response::new(200, Content::Silence)
    }

    pub fn hang_up() -> Response {
        Response::new(200, Content::HangUp)
    }

    pub fn cut_short(self) -> Response {
        Response { cut_short: true, ..self }
    }

    pub fn usage(self, input: u64, output: u64) -> Response {
        Response { usage: Some((input, output)), ..self }
    }

    pub fn header(mut self, name: &str, value: &str) -> Response {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    fn new(status: u16, content: Content) -> Response {
        Response { status, headers: Vec::new(), content, cut_short: false, usage: None }
    }

    fn in_dialect(&self, call: &Call, text: &str) -> Value {
        let count = |text: &str| (text.len() as u64).div_ceil(3);
        let (input, output) = self.usage.unwrap_or_else(|| (count(&call.prompt()), count(text)));
        let message = json!({ "role": "assistant", "content": text });
        let reason = if self.cut_short { "length" } else { "stop" };
        if call.path.contains("/api/chat") {
            json!({ "message": message, "done": true, "done_reason": reason, "prompt_eval_count": input, "eval_count": output })
        } else if call.path.contains("/messages") {
            json!({
                "content": [{ "type": "text", "text": text }],
                "stop_reason": if self.cut_short { "max_tokens" } else { "end_turn" },
                "usage": { "input_tokens": input, "output_tokens": output },
            })
        } else {
            json!({
                "choices": [{ "message": message, "finish_reason": reason }],
                "usage": { "prompt_tokens": input, "completion_tokens": output },
            })
        }
    }
}

/// Answers one call on any stream, such as one inside TLS.
pub fn serve(mut stream: impl Read + Write, answer: &dyn Fn(&Call) -> Response) -> io::Result<()> {
    let call = read_call(&mut stream)?;
    let response = answer(&call);
    let body = match &response.content {
        Content::Text(text) => response.in_dialect(&call, text).to_string(),
        Content::Raw(body) => body.clone(),
        Content::Silence => return io::copy(&mut stream, &mut io::sink()).map(drop),
        Content::HangUp => return Ok(()),
    };
    let headers: String = response.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let (status, length) = (response.status, body.len());
    let head = format!("HTTP/1.1 {status} Scripted\r\n{headers}Content-Length: {length}\r\nConnection: close\r\n\r\n");
    stream.write_all((head + &body).as_bytes())?;
    stream.flush()
}

fn read_call(stream: &mut impl Read) -> io::Result<Call> {
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        let mut byte = [0];
        stream.read_exact(&mut byte)?;
        head.extend(byte);
    }
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(&head).map_err(io::Error::other)?;
    let as_text = |it: &httparse::Header<'_>| (it.name.to_lowercase(), String::from_utf8_lossy(it.value).into_owned());
    let headers: BTreeMap<String, String> = request.headers.iter().map(as_text).collect();
    let mut body = vec![0; headers.get("content-length").and_then(|length| length.parse().ok()).unwrap_or(0)];
    stream.read_exact(&mut body)?;
    let path = request.path.unwrap_or_default().to_owned();
    Ok(Call { path, headers, body: serde_json::from_slice(&body).unwrap_or_default() })
}
