//! A dog in real time.
//!
//! One thread runs the [`Session`]. It waits on three channels (the clock's alarm, a bounded stream of
//! input, and the order to [`Stop`]) and on nothing else for long: input is read, and output written,
//! by threads of their own. So neither a flood nor a reader that has stalled can cost a save.

mod calendar;
mod clock;
mod files;
mod host;
pub(crate) mod lines;
mod printer;
mod recorder;
pub(crate) mod screen;
pub(crate) mod sensors;
mod session;
mod signals;
mod stop;
mod stream;

pub(crate) use self::calendar::start_date;
pub(crate) use self::clock::{Speed, SystemClock, TickClock};
pub(crate) use self::files::SessionFiles;
pub(crate) use self::host::HostPipe;
pub(crate) use self::printer::Printer;
pub(crate) use self::recorder::Recorder;
pub(crate) use self::screen::Screen;
pub(crate) use self::session::{Session, View};
pub(crate) use self::stop::Stop;
pub(crate) use self::stream::Stream;
