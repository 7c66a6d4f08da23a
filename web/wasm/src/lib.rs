//! The module's exports. JavaScript writes a request in JSON into a buffer, calls [`answer`], and
//! reads the reply, so no binding generator is needed. `lib/bridge.ts` is the other side.
#![allow(unsafe_code, reason = "it only names exports and imports; no pointer is followed")]

mod clock;
mod engine;
mod explain;
mod reply;
mod score;
mod session;
mod user;

use engine::Engine;
use reply::Reply;
use std::cell::RefCell;
use yinzi::{Error, ErrorKind, Model, Result};

#[derive(Default)]
struct Instance {
    /// A file's bytes, if the request has any, and then its JSON.
    request: Vec<u8>,
    reply: Vec<u8>,
    engine: Option<Engine>,
}

thread_local! {
    static INSTANCE: RefCell<Instance> = RefCell::default();
}

/// Room for the next request, or null if memory is short.
#[unsafe(no_mangle)]
extern "C" fn request_buffer(length: usize) -> *mut u8 {
    INSTANCE.with_borrow_mut(|Instance { request, .. }| {
        *request = Vec::new();
        if request.try_reserve_exact(length).is_err() {
            return std::ptr::null_mut();
        }
        request.resize(length, 0);
        request.as_mut_ptr()
    })
}

/// Answers the request in the buffer, and returns where the reply is. The first request is only
/// the model's file.
#[unsafe(no_mangle)]
extern "C" fn answer(file_length: usize, json_length: usize) -> *const u8 {
    INSTANCE.with_borrow_mut(|Instance { request, reply, engine }| {
        let request = std::mem::take(request);
        let (file, json) = request[..file_length + json_length].split_at(file_length);
        let outcome = match engine {
            Some(engine) => parse(json).and_then(|request| engine.answer(request, file)),
            None => Model::from_bytes(file).and_then(|model| {
                *engine = Some(Engine::new(model));
                Reply::of(())
            }),
        };
        *reply = outcome.unwrap_or_else(|error| Reply::failure(&error)).0;
        reply.as_ptr()
    })
}

/// The last reply's length in bytes.
#[unsafe(no_mangle)]
extern "C" fn reply_length() -> usize {
    INSTANCE.with_borrow(|instance| instance.reply.len())
}

/// Whether the user's data has changed since this was last asked.
#[unsafe(no_mangle)]
extern "C" fn take_user_change() -> bool {
    INSTANCE.with_borrow_mut(|it| it.engine.as_mut().is_some_and(|it| it.user.take_change()))
}

fn parse(json: &[u8]) -> Result<engine::Request> {
    // Serde's own message would quote the value, which may be typed text.
    let message = "an argument is missing, has the wrong type or is out of range";
    serde_json::from_slice(json).map_err(|_| Error::new(ErrorKind::InvalidArgument, message))
}
