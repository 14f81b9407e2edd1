//! What pi makes of an `mcp.json`: its servers, and why pi drops some of them.

use rustc_hash::FxHashMap;

use crate::json::Value;
use crate::schema::{Key, MCP_ROOT, SchemaViolation, Validation};

/// All that a project may change in a server of the user's.
pub const OVERRIDE_KEYS: [&str; 3] = ["enabled", "exposure", "toolExposure"];

const COMMON_KEYS: [&str; 7] = ["type", "enabled", "protocol", "description", "timeout", "exposure", "toolExposure"];

/// One member of `mcpServers`.
#[derive(Clone, Copy)]
pub struct Server<'a> {
    pub name: &'a str,
    pub written: Value<'a>,
}

/// How pi reaches a server. Each variant holds the value that says where the server is.
#[derive(Clone, Copy)]
pub enum Transport<'a> {
    Command(Value<'a>),
    Url(Value<'a>),
}

/// Why pi drops a server.
pub enum ServerFault<'a> {
    BadName,
    /// The name differs from that of this earlier server only in `-` and `_`.
    NameClash(Value<'a>),
    Invalid(SchemaViolation<'a>),
    /// The object lacks this key.
    Missing(&'static Key, Value<'a>),
    /// It has neither `command` nor `url`, or not the one that its `type` needs.
    NoTransport,
    /// The address is not of the kind that the text describes.
    BadUrl(Value<'a>, &'static str),
    /// The two values contradict each other.
    Conflict(Value<'a>, Value<'a>),
    AuthInProject(Value<'a>),
    /// The entry changes a server of the user's, but this member is not one of [`OVERRIDE_KEYS`].
    ExtraInOverride(Value<'a>),
}

impl<'a> Server<'a> {
    pub fn all(root: Value<'a>) -> impl Iterator<Item = Self> {
        root.get("mcpServers").into_iter().flat_map(Value::members).map(|(name, written)| Self { name, written })
    }

    /// The key that describes a server.
    pub fn key() -> &'static Key {
        MCP_ROOT.at("mcpServers.*").expect("the schema describes a server")
    }

    pub fn is_enabled(self) -> bool {
        self.written.get("enabled").and_then(Value::as_bool) != Some(false)
    }

    /// In a project's file, such an entry changes the user's server of the same name.
    pub fn is_override(self) -> bool {
        self.written.is_object() && ["command", "url", "type"].iter().all(|name| self.written.get(name).is_none())
    }

    pub fn transport(self) -> Option<Transport<'a>> {
        let text = |name| self.written.get(name).filter(|value| value.as_str().is_some());
        let (url, command) = (text("url").map(Transport::Url), text("command").map(Transport::Command));
        match text("type").and_then(Value::as_str) {
            Some("stdio") => command,
            Some("http" | "streamable-http") => url,
            _ => url.or(command),
        }
    }

    /// The variables, headers and secret that pi reads as [`super::config_value`] says.
    pub fn config_values(self) -> impl Iterator<Item = Value<'a>> {
        let maps = ["env", "headers"].into_iter().filter_map(move |name| self.written.get(name));
        maps.flat_map(Value::members).map(|(_, value)| value).chain(self.written.at("oauth.clientSecret"))
    }

    fn fault(self, is_project: bool) -> Option<ServerFault<'a>> {
        if self.name.is_empty() || !self.name.chars().all(is_name_char) {
            return Some(ServerFault::BadName);
        }
        if let Some(violation) = Validation::as_if(Self::key(), self.written).violations.first()
            && violation.written == self.written
        {
            return Some(ServerFault::Invalid(*violation));
        }
        if is_project && self.is_override() {
            let extra = self.written.members().find(|(name, _)| !OVERRIDE_KEYS.contains(name));
            return extra
                .map(|(_, extra)| ServerFault::ExtraInOverride(extra))
                .or_else(|| self.invalid(&OVERRIDE_KEYS));
        }
        self.invalid(&COMMON_KEYS).or_else(|| match self.transport() {
            Some(Transport::Command(_)) => self.invalid(&["args", "env", "cwd"]),
            Some(Transport::Url(url)) => self.http_fault(url, is_project),
            None => self.invalid(&["command", "url"]).or(Some(ServerFault::NoTransport)),
        })
    }

    /// The first invalid value among these members. pi does not look at the members of the other transport.
    fn invalid(self, names: &[&str]) -> Option<ServerFault<'a>> {
        names.iter().find_map(|name| {
            let validation = Validation::as_if(Self::key().member(name)?, self.written.get(name)?);
            let missing = validation.incomplete.first().map(|&(key, object)| ServerFault::Missing(key, object));
            validation.violations.first().copied().map(ServerFault::Invalid).or(missing)
        })
    }

    fn http_fault(self, url: Value<'a>, is_project: bool) -> Option<ServerFault<'a>> {
        let Some(address) = HttpUrl::parse(url) else { return Some(ServerFault::BadUrl(url, "an http or https URL")) };
        if let Some(fault) = self.invalid(&["headers", "oauth", "auth"]) {
            return Some(fault);
        }
        match self.written.get("auth") {
            Some(auth) if is_project => Some(ServerFault::AuthInProject(auth)),
            Some(_) if !address.is_private() => Some(ServerFault::BadUrl(url, "an https URL, which `auth` needs")),
            _ => oauth_fault(self.written.get("oauth")?),
        }
    }
}

/// The servers that pi drops, each with the first reason. Only a project's file can change the servers of another.
pub fn dropped_servers(root: Value<'_>, is_project: bool) -> Vec<(Server<'_>, ServerFault<'_>)> {
    let mut dropped = Vec::new();
    let mut loaded = FxHashMap::default();
    for server in Server::all(root) {
        if let Some(fault) = server.fault(is_project) {
            dropped.push((server, fault));
        } else if !server.is_override() {
            let first = *loaded.entry(server.name.replace('-', "_")).or_insert(server.written);
            if first != server.written {
                dropped.push((server, ServerFault::NameClash(first)));
            }
        }
    }
    dropped
}

pub fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-')
}

fn oauth_fault(oauth: Value<'_>) -> Option<ServerFault<'_>> {
    if let Some(callback) = oauth.get("callbackUrl") {
        let Some(address) = HttpUrl::parse(callback).filter(|url| !url.is_https && url.is_local() && !url.has_query)
        else {
            return Some(ServerFault::BadUrl(callback, "a plain http URL on this machine"));
        };
        if let (Some(in_url), Some(port)) = (address.port, oauth.get("callbackPort"))
            && port.as_f64() != Some(in_url.into())
        {
            return Some(ServerFault::Conflict(port, callback));
        }
    }
    if let Some(registration) = oauth.get("clientRegistration")
        && registration.as_str() == Some("cimd")
        && let Some(client) = oauth.get("clientId").or(oauth.get("clientName"))
    {
        return Some(ServerFault::Conflict(registration, client));
    }
    let metadata = oauth.get("authServerMetadataUrl")?;
    let is_accepted = HttpUrl::parse(metadata).is_some_and(|url| url.is_private());
    (!is_accepted).then_some(ServerFault::BadUrl(metadata, "an https URL"))
}

/// The parts of an address that pi checks. JavaScript accepts much that a strict parser of URIs does not.
struct HttpUrl<'a> {
    is_https: bool,
    host: &'a str,
    port: Option<u16>,
    has_query: bool,
}

impl<'a> HttpUrl<'a> {
    fn parse(written: Value<'a>) -> Option<Self> {
        let (scheme, rest) = written.as_str()?.trim_ascii().split_once(':')?;
        let is_https = scheme.eq_ignore_ascii_case("https");
        let authority = rest.trim_start_matches(['/', '\\']).split(['/', '\\', '?', '#']).next()?;
        let address = authority.rsplit('@').next()?;
        let (host, port) = match address.rsplit_once(':') {
            Some((host, "")) => (host, None),
            Some((host, port)) if !port.ends_with(']') => (host, Some(port.parse().ok()?)),
            _ => (address, None),
        };
        let is_host = !host.is_empty() && !host.contains([' ', '<', '>', '^', '|']);
        let is_http = is_https || scheme.eq_ignore_ascii_case("http");
        (is_http && is_host).then_some(Self { is_https, host, port, has_query: rest.contains(['?', '#']) })
    }

    fn is_local(&self) -> bool {
        ["localhost", "127.0.0.1", "[::1]"].iter().any(|local| local.eq_ignore_ascii_case(self.host))
    }

    /// Whether others on the network cannot read what is sent there.
    fn is_private(&self) -> bool {
        self.is_https || self.is_local()
    }
}
