//! JSON-RPC: what a message from the editor is, and the messages that go back.

use gen_lsp_types::ErrorCodes;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use super::unicode;

pub enum Incoming {
    Request(Value, Call),
    Notification(Call),
    /// It is the editor's answer to a request of ours.
    Response,
    /// It is JSON, but not one of the above. The id is null if the message has no valid one.
    Invalid(Value),
    Unreadable(RpcError),
}

impl Incoming {
    pub fn parse(body: Vec<u8>) -> Self {
        let body = unicode::decode(body);
        let envelope = match serde_json::from_str::<Envelope>(&body) {
            // serde also fills a struct from a list.
            Ok(envelope) if body.trim_start().starts_with('{') => envelope,
            _ if serde_json::from_str::<IgnoredAny>(&body).is_ok() => return Self::Invalid(Value::Null),
            _ => return Self::Unreadable(RpcError::NotJson),
        };
        match (envelope.id, envelope.method) {
            (_, Value::Null) if envelope.result.is_some() || envelope.error.is_some() => Self::Response,
            (None, Value::String(method)) => Self::Notification(Call { method, body }),
            (Some(id @ (Value::Number(_) | Value::String(_))), method) => match method {
                Value::String(method) => Self::Request(id, Call { method, body }),
                _ => Self::Invalid(id),
            },
            _ => Self::Invalid(Value::Null),
        }
    }
}

/// The parameters are left out, so that a request gets an answer whatever they hold.
#[derive(Deserialize)]
struct Envelope {
    #[serde(default, deserialize_with = "present")]
    id: Option<Value>,
    #[serde(default)]
    method: Value,
    #[serde(default, deserialize_with = "present")]
    result: Option<IgnoredAny>,
    error: Option<IgnoredAny>,
}

/// Tells a field that is `null` from one that is missing.
fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// A method with its parameters.
pub struct Call {
    pub method: String,
    body: String,
}

impl Call {
    /// serde's own error is dropped, because it quotes the value that it did not expect.
    pub fn params<P: DeserializeOwned>(&self) -> Result<P, RpcError> {
        #[derive(Deserialize)]
        struct Body<P> {
            params: P,
        }
        serde_json::from_str(&self.body).map(|body: Body<P>| body.params).map_err(|_| RpcError::InvalidParams)
    }
}

/// Why a message is refused. No variant holds data, so no part of a buffer can get into an error.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum RpcError {
    #[error("the message has no valid Content-Length header")]
    NoLength,
    #[error("the message is too long")]
    TooLong,
    #[error("the message is not valid JSON")]
    NotJson,
    #[error("a request must be an object with a method, and with a number or a string as its id")]
    InvalidRequest,
    #[error("pilot-lint does not have this method")]
    UnknownMethod,
    #[error("the parameters are not valid for this method")]
    InvalidParams,
    #[error("the first request must be `initialize`")]
    NotInitialized,
    #[error("the server is already initialized")]
    AlreadyInitialized,
    #[error("the server is shut down")]
    ShutDown,
}

impl RpcError {
    fn code(self) -> ErrorCodes {
        match self {
            Self::NoLength | Self::TooLong | Self::NotJson => ErrorCodes::ParseError,
            Self::InvalidRequest | Self::AlreadyInitialized | Self::ShutDown => ErrorCodes::InvalidRequest,
            Self::UnknownMethod => ErrorCodes::MethodNotFound,
            Self::InvalidParams => ErrorCodes::InvalidParams,
            Self::NotInitialized => ErrorCodes::ServerNotInitialized,
        }
    }
}

pub fn response(id: Value, result: Result<Value, RpcError>) -> Value {
    match result {
        Ok(result) => json!({"id": id, "result": result}),
        Err(error) => json!({"id": id, "error": {"code": error.code(), "message": error.to_string()}}),
    }
}

pub fn notification(method: &str, params: impl Serialize) -> Value {
    json!({"method": method, "params": params})
}

/// The server sends each of its requests only once, so the method can serve as the id.
pub fn request(method: &str, params: impl Serialize) -> Value {
    json!({"id": method, "method": method, "params": params})
}
