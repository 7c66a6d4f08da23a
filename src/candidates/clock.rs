//! The time of day: the host's, or else the system's.

/// A moment, and the time zone that it is shown in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalTime {
    /// Seconds since the start of 1970 in UTC.
    pub unix_seconds: i64,
    /// How many seconds the zone is ahead of UTC at that moment: 28,800 in Beijing.
    pub utc_offset: i32,
}

/// Tells the time, or `None` to have no date offered.
pub type Clock = std::sync::Arc<dyn Fn() -> Option<LocalTime> + Send + Sync>;

/// The C library's `localtime_r` and Rust's `env::var` both read the environment, which crashes if
/// another of the host's threads is changing it. So the zone comes from files alone.
#[cfg(unix)]
pub(super) fn system_time() -> Option<LocalTime> {
    use once_cell::sync::Lazy;
    use tz::{TimeZone, UtcDateTime};

    static TZ_AT_START: Lazy<Option<String>> = Lazy::new(|| {
        let environment = std::fs::read("/proc/self/environ").ok()?;
        let value = environment.split(|&byte| byte == 0).find_map(|it| it.strip_prefix(b"TZ="))?;
        Some(String::from_utf8_lossy(value).into_owned())
    });
    // The zone is read each time, since a user may travel while the host runs.
    let zone = TZ_AT_START.as_deref().map_or_else(TimeZone::local, TimeZone::from_posix_tz);
    // As in the C library, a zone that is missing or unreadable means UTC.
    let zone = zone.unwrap_or_else(|_| TimeZone::utc());
    let unix_seconds = UtcDateTime::now().ok()?.unix_time();
    let utc_offset = zone.find_local_time_type(unix_seconds).ok()?.ut_offset();
    Some(LocalTime { unix_seconds, utc_offset })
}

#[cfg(windows)]
pub(super) fn system_time() -> Option<LocalTime> {
    let now = time::OffsetDateTime::now_local().ok()?;
    Some(LocalTime { unix_seconds: now.unix_timestamp(), utc_offset: now.offset().whole_seconds() })
}

#[cfg(not(any(unix, windows)))]
pub(super) fn system_time() -> Option<LocalTime> {
    None
}
