//! `cache`: what the cache holds, and clearing it.

use std::process::ExitCode;

use super::{Error, output};
use crate::cache::{CAPACITY, Cache, CacheKind};
use crate::text::wording::reason;
use crate::units::limits::ByteSize;

pub fn cache(clears: bool) -> Result<ExitCode, Error> {
    let folder = Cache::default_folder()
        .ok_or_else(|| Error::Usage("there is no home folder; set GRADEBENCH_CACHE".to_owned()))?;
    let unusable = |error: std::io::Error| {
        Error::Usage(format!("cannot use the cache in {}: {}", folder.display(), reason(&error)))
    };
    let cache = Cache::open(&folder).map_err(unusable)?;
    let usage = CacheKind::ALL.map(|kind| (kind.name(), cache.usage(kind)));
    let total = usage.iter().fold(ByteSize(0), |total, (_, (_, size))| total + *size);

    let mut lines = vec![folder.display().to_string()];
    if !clears {
        lines.extend(usage.iter().map(|(name, (count, size))| {
            format!("  {name:<12} {count:>6} {:>9}", size.to_string())
        }));
        lines.push(format!(
            "{total} in all, kept under {CAPACITY}; `gradebench cache clear` empties it"
        ));
    } else if cache.shrink_to(ByteSize(0)).map_err(unusable)? {
        lines.push(format!("cleared {total}"));
    } else {
        return Err(Error::Usage(
            "another gradebench is using the cache; try again when it has ended".to_owned(),
        ));
    }
    output::print(&lines).map(|()| ExitCode::SUCCESS)
}
