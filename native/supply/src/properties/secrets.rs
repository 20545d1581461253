//! Replaces the values that a test must not hold: secrets, and the addresses of real servers.

/// A key that has one of these anywhere names a secret.
const SECRET_WORDS: [&str; 6] = ["password", "passwd", "passphrase", "secret", "credential", "privatekey"];
/// So does a key that ends in one of these.
const SECRET_ENDINGS: [&str; 14] = [
    "key",
    "keys",
    "keyid",
    "token",
    "tokens",
    "pass",
    "pwd",
    "pin",
    "salt",
    "pepper",
    "signature",
    "auth",
    "sid",
    "dsn",
];
/// And each key below one of these, as in `api-keys.acme`.
const SECRET_MAPS: [&str; 3] = ["keys", "tokens", "apikey"];
/// `password.min-length` is no secret, if its value is short.
const AMOUNT_ENDINGS: [&str; 12] = [
    "length",
    "size",
    "ttl",
    "timeout",
    "expiry",
    "expiration",
    "validity",
    "attempts",
    "strength",
    "seconds",
    "minutes",
    "days",
];
const LONGEST_AMOUNT: usize = 10;
const HOST_ENDINGS: [&str; 7] = ["host", "hostname", "hosts", "server", "servers", "endpoint", "nodes"];
/// A word of letters and digits that is this long is taken for a key, whatever its name.
const SHORTEST_RANDOM_WORD: usize = 20;
const SHORT_SECRET: &str = "madeUpSecret";
const LONGEST_SECRET: usize = 128;
/// No name in the domain `invalid` can be looked up.
const NO_SERVER: &str = "server.invalid";

/// Returns the value, or one that is made up if it may be a secret.
pub fn harmless(key: &str, value: String) -> String {
    if value.is_empty() || value == "true" || value == "false" {
        return value;
    }
    if is_amount(key) && value.len() <= LONGEST_AMOUNT {
        return value;
    }
    if let Some((scheme, rest)) = value.split_once("://")
        && !is_secret(key)
        && !is_random(scheme)
        && !has_secret_parameter(scheme)
    {
        let address = rest.rsplit('@').next().unwrap_or_default();
        let end = address.find(['?', ';']).filter(|_| has_secret_parameter(address)).unwrap_or(address.len());
        let parts = address[..end].split('/').map(|part| if is_random(part) { SHORT_SECRET } else { part });
        return format!("{scheme}://{}", parts.collect::<Vec<_>>().join("/"));
    }
    if !is_secret(key) && !is_random(&value) && !has_secret_parameter(&value) {
        return value;
    }
    // Ciphers and signatures need a key of some length and alphabet, so keep both roughly.
    if value.len() < 16 {
        return if value.bytes().all(|it| it.is_ascii_digit()) { "1234" } else { SHORT_SECRET }.to_owned();
    }
    let pattern = if value.bytes().all(|it| it.is_ascii_hexdigit()) { "0123456789abcdef" } else { "madeUp00" };
    pattern.chars().cycle().take(value.len().next_multiple_of(8).min(LONGEST_SECRET)).collect()
}

pub fn is_secret(key: &str) -> bool {
    let is_in_map = key.rsplit('.').skip(1).any(|part| SECRET_MAPS.iter().any(|it| letters(part).ends_with(it)));
    let key = letters(key);
    let is_routing_key = key.ends_with("routingkey") || key.ends_with("cachekey");
    is_in_map
        || SECRET_WORDS.iter().any(|word| key.contains(word))
        || (SECRET_ENDINGS.iter().any(|ending| key.ends_with(ending)) && !is_routing_key)
}

/// Replaces the server in a URL or a host name, so that a test can never reach a real one.
pub fn without_server(key: &str, value: &str) -> String {
    match value.split_once("://") {
        Some((scheme, rest)) => format!("{scheme}://{NO_SERVER}{}", rest.find('/').map_or("", |at| &rest[at..])),
        None if value.starts_with("jdbc:") => format!("jdbc:none://{NO_SERVER}"),
        None if HOST_ENDINGS.iter().any(|it| letters(key).ends_with(it)) && !value.starts_with('/') => {
            NO_SERVER.to_owned()
        }
        None => value.to_owned(),
    }
}

fn is_amount(key: &str) -> bool {
    AMOUNT_ENDINGS.iter().any(|ending| letters(key).ends_with(ending))
}

fn letters(key: &str) -> String {
    key.chars().filter(char::is_ascii_alphabetic).collect::<String>().to_lowercase()
}

/// Whether the text has a part such as `password=…`.
fn has_secret_parameter(text: &str) -> bool {
    text.split(['?', '&', ';', ' ']).filter_map(|part| part.split_once('=')).any(|(name, _)| is_secret(name))
}

fn is_random(text: &str) -> bool {
    text.split(|next: char| !next.is_ascii_alphanumeric() && !"+-_".contains(next)).any(|word| {
        let digits = word.bytes().filter(u8::is_ascii_digit).count();
        word.len() >= SHORTEST_RANDOM_WORD && (2..word.len()).contains(&digits)
    })
}
