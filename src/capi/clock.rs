//! The host's clock.

use super::boundary::UserData;
use super::composer::{YinziComposer, change};
use super::status::YinziStatus;
use crate::composer::{Clock, LocalTime};
use std::sync::Arc;

/// Tells the time: the seconds since the start of 1970 in UTC, and how many seconds the user's zone
/// is ahead of UTC (28,800 in Beijing). It returns false to have no date offered.
pub type YinziClock =
    Option<extern "C" fn(data: UserData, unix_seconds: &mut i64, utc_offset: &mut i32) -> bool>;

/// Sets the function that tells the time for `rq`, `sj` and `xq`, or the system's clock if it is
/// NULL. For a session, set it on yinzi_session_composer().
///
/// It runs inside the calls that read candidates, on their thread, and must not use the composer
/// or its session. `data` is passed to it, and must last until it is replaced or the composer is
/// freed. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_set_clock(
    composer: Option<&mut YinziComposer>,
    clock: YinziClock,
    data: UserData,
) -> YinziStatus {
    change(composer, |composer| {
        composer.set_clock(clock.map(|clock| -> Clock {
            Arc::new(move || {
                let mut time = LocalTime { unix_seconds: 0, utc_offset: 0 };
                clock(data, &mut time.unix_seconds, &mut time.utc_offset).then_some(time)
            })
        }));
        Ok(())
    })
}
