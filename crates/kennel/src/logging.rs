use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::prelude::*;

/// Sends `tracing` to standard error. With neither `-v` nor `RUST_LOG` there is no subscriber, and
/// a span costs one comparison.
pub(crate) fn start(verbose: u8) {
    let filter = match verbose {
        0 => std::env::var("RUST_LOG")
            .ok()
            .filter(|text| !text.is_empty())
            .and_then(|text| text.parse().ok()),
        1 => Some(Targets::new().with_default(Level::INFO)),
        2 => Some(Targets::new().with_default(Level::DEBUG)),
        _ => Some(Targets::new().with_default(Level::TRACE)),
    };
    if let Some(filter) = filter {
        let lines = tracing_subscriber::fmt::layer()
            .with_writer(std::io::stderr)
            .log_internal_errors(false)
            .with_span_events(FmtSpan::CLOSE);
        tracing_subscriber::registry().with(lines).with(filter).init();
    }
}
