//! Turns what was recorded into HTML.

mod assets;
mod branches;
mod chart;
mod embed;
mod files;
#[cfg(feature = "population")]
mod findings;
mod gauges;
mod layouts;
#[cfg(feature = "population")]
mod population;
mod run;
mod timeline;
mod words;

/// A web page that needs no other file. It has less than 10 MB, unless the behavior files that it
/// holds are themselves of megabytes.
#[derive(Clone, Debug)]
pub struct Page {
    /// The whole document.
    pub html: String,
    /// What it leaves out to stay small, in the sentences that it shows.
    pub omissions: Vec<String>,
}

impl Page {
    fn render(template: &impl askama::Template, omissions: Vec<String>) -> Self {
        Self { html: template.render().expect("writing to a string cannot fail"), omissions }
    }
}
