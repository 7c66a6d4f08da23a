//! The time, which WebAssembly can only get from its host.

use yinzi::composer::LocalTime;

// SAFETY: `lib/engine.ts` supplies both, and they only return numbers.
#[link(wasm_import_module = "clock")]
unsafe extern "C" {
    /// Milliseconds since the start of 1970, or NaN.
    safe fn now() -> f64;
    /// Seconds ahead of UTC at that time.
    safe fn utc_offset(milliseconds: f64) -> i32;
}

pub fn local_time() -> Option<LocalTime> {
    let milliseconds = Some(now()).filter(|it| it.is_finite())?;
    let unix_seconds = (milliseconds / 1000.0).floor() as i64;
    Some(LocalTime { unix_seconds, utc_offset: utc_offset(milliseconds) })
}
